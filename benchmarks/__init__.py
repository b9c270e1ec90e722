"""How fast `regression` is graded, by this project and by others. See docs/performance.md."""

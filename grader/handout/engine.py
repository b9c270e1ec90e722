"""The copy of the engine that a handout carries: the student's commands and what they import."""

import ast
from collections.abc import Iterator
from pathlib import Path

from grader.course.assignment import ENGINE

# The sandbox starts its two by name, in a new interpreter.
_ENTRIES = ("__main__.py", "cli/check.py", "check/*.py", "sandbox/guest.py", "sandbox/zygote.py")
# Imported only to show quiz results, which a check never has.
_UNUSED = (ENGINE / "reports" / "markdown.py",)
_OTHER_PAGES = ("index", "sheet")


def engine_files() -> dict[str, bytes]:
    """By path from the folder that holds the package."""
    found = [path for pattern in _ENTRIES for path in ENGINE.glob(pattern)]
    for path in found:
        for module in _imports(ast.parse(path.read_bytes())):
            found += [file for file in _files(module) if file not in (*found, *_UNUSED)]
    found += [p for p in ENGINE.glob("reports/templates/*") if p.stem not in _OTHER_PAGES]
    return {path.relative_to(ENGINE.parent).as_posix(): path.read_bytes() for path in sorted(found)}


def _imports(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child)


def _files(module: str) -> Iterator[Path]:
    """The engine's files that importing a dotted name runs."""
    parts = module.split(".")
    for end in range(1, len(parts) + 1 if parts[0] == ENGINE.name else 0):
        place = ENGINE.parent.joinpath(*parts[:end])
        yield from filter(Path.is_file, (place / "__init__.py", place.with_suffix(".py")))

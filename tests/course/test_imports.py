"""The import rule that import-linter cannot state; its others are in pyproject.toml."""

import ast
import sys

from tests.support import ROOT


def test_the_reference_imports_numpy_alone():
    imported = set()
    for path in (ROOT / "reference").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", None) or alias.name for alias in node.names]
                imported |= {name.partition(".")[0] for name in names}
    assert imported - sys.stdlib_module_names == {"numpy", "reference"}

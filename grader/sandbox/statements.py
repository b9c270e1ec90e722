"""Splitting a file into top-level statements, so that a syntax error costs only its own."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

_DEFINES = re.compile(r"^(?:async\s+)?(?:def|class)\s+(\w+)|^(\w+)\s*=", re.MULTILINE)
_OPENS = re.compile(r"(?:async\s+def|def|class)\s|@")
_CONTINUES = re.compile(r"[\s#)\]}]|$|(?:else|elif|except|finally)\b")
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass
class Broken:
    """Lines that are not Python."""

    line: int  # of the error
    names: list[str]  # that they were meant to define
    error: Exception


def statements(source: str) -> Iterator[ast.stmt | Broken]:
    try:
        yield from ast.parse(source).body
        return
    except _UNPARSABLE:
        pass
    lines = source.split("\n")
    starts = [*_starts(lines), len(lines)]
    block = 0
    while block < len(starts) - 1:
        parsed, block = _parse_block(lines, starts, block)
        yield from parsed


def _starts(lines: list[str]) -> Iterator[int]:
    """The lines at which a statement seems to begin. One may yet be inside a string or bracket."""
    yield 0
    for index in range(1, len(lines)):
        before = lines[index - 1]
        if not (_CONTINUES.match(lines[index]) or before.startswith("@") or before.endswith("\\")):
            yield index


def _parse_block(
    lines: list[str], starts: list[int], block: int
) -> tuple[list[ast.stmt] | list[Broken], int]:
    """Parse one block, with as many more as its open string or bracket needs; say what is next."""
    first, end, last = starts[block], block + 1, len(starts) - 1
    failure: Exception | None = None
    while True:
        try:
            tree = ast.parse("\n".join(lines[first : starts[end]]) + "\n")
            return ast.increment_lineno(tree, first).body, end
        except _UNPARSABLE as error:
            failure = failure or error
            problem = str(error)
        if end == last:
            break
        if "unterminated triple-quoted" in problem:
            end += 1
            while end < last and not _has_quotes(lines[starts[end - 1] : starts[end]]):
                end += 1
        elif "was never closed" in problem and not _OPENS.match(lines[starts[end]]):
            end = _after_bracket(lines, starts, end)
        else:
            break
    text = "\n".join(lines[first : starts[block + 1]])
    names = [function or variable for function, variable in _DEFINES.findall(text)]
    line = min(first + (getattr(failure, "lineno", None) or 1), starts[block + 1])
    if isinstance(failure, SyntaxError):  # its own line numbers count from the block
        failure.msg = re.sub(r"(?<=line )\d+", lambda n: str(int(n[0]) + first), failure.msg)
    return [Broken(line, names, failure)], block + 1


def _has_quotes(lines: list[str]) -> bool:
    return any('"""' in line or "'''" in line for line in lines)


def _after_bracket(lines: list[str], starts: list[int], block: int) -> int:
    """The block after the next one that closes more brackets than it opens, or a definition."""
    while block < len(starts) - 1 and not _OPENS.match(lines[starts[block]]):
        text = "".join(lines[starts[block] : starts[block + 1]])
        block += 1
        if sum(map(text.count, ")]}")) > sum(map(text.count, "([{")):
            break
    return block


def bound_names(node: ast.AST) -> Iterator[str]:
    """The module-level names that a statement sets."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    else:
        for child in ast.iter_child_nodes(node):
            yield from bound_names(child)


def mentioned_names(node: ast.AST) -> set[str]:
    """Every name, attribute and import that a statement reads, at any depth."""
    names = set()
    for child in ast.walk(node):
        if isinstance(child, ast.Name) and isinstance(child.ctx, ast.Load):
            names.add(child.id)
        elif isinstance(child, ast.Attribute):
            names.add(child.attr)
        elif isinstance(child, ast.alias):
            names.add(child.name)
    return names

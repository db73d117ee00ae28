"""Edits a game's source as a reader of the tutorial would: by the sentence before each block of code."""

import ast
import re
from collections.abc import Iterator


def edits(text: str) -> Iterator[tuple[str, str]]:
    """Each block of Python, with the last sentence before it."""
    for prose, code in re.findall(r"(.*?)^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        yield re.split(r"\.\s+", " ".join(prose.split()))[-1], code


def edited(source: str, instruction: str, code: str) -> str:
    names = re.findall(r"`(\w+)`", instruction)
    start, end = _lines_of(source, names)
    match re.sub(r"`\w+`", "_", instruction):
        case "Replace the first line:":
            start, end = 0, 1
        case "Replace _:" | "Replace the _ of _:":
            pass
        case "Add this above _:":
            end, code = start, code + "\n\n"
        case "Add this at the end of _:":
            start, code = end, "\n" * code.startswith("    def") + code
        case "Add this before the last bracket of _:":
            start = end = end - 1
        case _:
            raise ValueError(f"A reader cannot tell where the code goes from {instruction!r}")
    lines = source.splitlines(keepends=True)
    return "".join([*lines[:start], code, *lines[end:]])


def _lines_of(source: str, names: list[str]) -> tuple[int, int]:
    """Where the first name is defined, inside the others. There must be only one such place."""
    node = ast.parse(source)
    if not names:
        return 0, 0
    for name in reversed(names):
        [node] = [it for it in ast.walk(node) if _defines(it, name)]
    first = min(it.lineno for it in [node, *getattr(node, "decorator_list", [])])
    return first - 1, node.end_lineno


def _defines(node: ast.AST, name: str) -> bool:
    if isinstance(node, ast.Assign):
        return ast.unparse(node.targets[0]) == name
    return isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name == name

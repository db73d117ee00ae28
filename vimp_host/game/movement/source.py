"""A function's syntax tree, and the values that its outer names stand for."""

import ast
import builtins
import linecache
from functools import lru_cache
from types import FunctionType

from vimp_host.errors import UserError


class MovementError(UserError):
    """A `@predicted` function uses something that cannot run in the browser."""


class UndefinedNameError(MovementError):
    """A name has no value, or not yet: its module may still be loading."""


class Source:
    def __init__(self, function: FunctionType) -> None:
        self.function = function
        code = function.__code__
        self._place = f"{code.co_filename}, line {code.co_firstlineno}"
        # `inspect` would look up the real path of every module that is loaded.
        linecache.checkcache(code.co_filename)
        self._lines = linecache.getlines(code.co_filename, function.__globals__)
        if not (module := _parse("".join(self._lines))):
            raise MovementError(
                f"{self._place}: the source of {code.co_name} cannot be read. Define it in a .py file."
            )
        self.tree = self._find_definition(module)
        self.locals = code.co_varnames + code.co_cellvars

    def error(self, node: ast.AST, problem: str, kind: type[MovementError] = MovementError) -> MovementError:
        line = getattr(node, "lineno", self.tree.lineno)
        path, text = self.function.__code__.co_filename, self._lines[line - 1].strip()
        return kind(f"{path}, line {line}: {problem}\n    {text}")

    def is_constant(self, node: ast.expr) -> bool:
        """Whether the node is a literal, or a path such as `a.b["c"]` that starts outside the function."""
        match node:
            case ast.Constant() | ast.UnaryOp(ast.USub(), ast.Constant(int())):
                return True
            case ast.Name(name):
                return name not in self.locals
            case ast.Attribute(owner):
                return self.is_constant(owner)
            case ast.Subscript(owner, index):
                return self.is_constant(owner) and self.is_constant(index)
        return False

    def constant(self, node: ast.expr) -> object:
        try:
            return eval(compile(ast.Expression(node), "<constant>", "eval"), self._outer_names())
        except NameError as error:
            fix = "Define it at the top level of the file"
            if error.name in ("self", "room"):
                fix = "`move` has only its actor and its keys, so do this in the game's `tick`"
            raise self.error(node, f"{error}. {fix}.", UndefinedNameError) from None
        except (AttributeError, LookupError, TypeError) as error:
            raise self.error(node, f"`{ast.unparse(node)}` has no value ({error!r}).") from None

    def _outer_names(self) -> dict[str, object]:
        function = self.function
        names = {"__builtins__": builtins, **function.__globals__}
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            try:
                names[name] = cell.cell_contents
            except ValueError:  # The enclosing function has not assigned it yet.
                names.pop(name, None)
        return names

    def _find_definition(self, module: ast.Module) -> ast.FunctionDef:
        code = self.function.__code__
        for node in ast.walk(module):
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
                if first_line == code.co_firstlineno:
                    return node
        raise MovementError(f"{self._place}: movement must be written as a plain `def`, not lambda or async.")


@lru_cache(maxsize=4)
def _parse(text: str) -> ast.Module | None:
    """Remembered, since `move` and its helpers tend to share a file."""
    try:
        return ast.parse(text) if text else None
    except SyntaxError:
        return None

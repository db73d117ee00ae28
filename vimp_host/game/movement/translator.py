"""Turns a numeric subset of Python into JavaScript that gives the same results.

Every value is a number or a boolean, so JavaScript's loose `==` and `!=` compare as Python does.
Python's names get a `$` in front, which keeps them clear of JavaScript's own.
"""

import ast
import functools
import inspect
import json
from collections.abc import Hashable
from numbers import Real
from types import FunctionType

from vimp_host.game.movement.library import BUILTINS, PRELUDE
from vimp_host.game.movement.source import MovementError, Source
from vimp_host.game.player import POINTER_NAMES

_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "({} + {})",
    ast.Sub: "({} - {})",
    ast.Mult: "({} * {})",
    ast.Div: "({} / {})",
    ast.FloorDiv: "floordiv({}, {})",
    ast.Mod: "mod({}, {})",
    ast.Pow: "Math.pow({}, {})",
    ast.UAdd: "(+{})",
    ast.USub: "(-{})",
    ast.Not: "({} == 0)",
    ast.Eq: "{} == {}",
    ast.NotEq: "{} != {}",
    ast.Lt: "{} < {}",
    ast.LtE: "{} <= {}",
    ast.Gt: "{} > {}",
    ast.GtE: "{} >= {}",
}
_ELSEWHERE = "Keep to numbers, `if` and `math` here, and do the rest in the game's `tick`."

# What each parameter holds: "me", "keys", or None for a number.
Roles = tuple[str | None, ...]


class Translation:
    """The JavaScript module for a movement function, and the fields and keys that it uses."""

    def __init__(self, function: FunctionType) -> None:
        self.reads: dict[str, None] = {}
        self.writes: dict[str, None] = {}
        self.keys: dict[str, None] = {}
        self.pointer: dict[str, None] = {}
        self.presses: dict[str, None] = {}
        self.calling: list[FunctionType] = []
        self._names: dict[tuple[FunctionType, Roles], str] = {}
        self._definitions: list[str] = []
        self.takes_time = function.__code__.co_argcount == 4
        entry = self.define(function, ("me", "keys", None, None)[: 3 + self.takes_time])
        given = "me, keys, dt, time" if self.takes_time else "me, keys, dt"
        export = f"export function move({given}) {{\n  {entry}({given});\n}}\n"
        self.javascript = "\n".join([PRELUDE, *self._definitions, export])
        self.expression = "\n".join(["(() => {", *self._definitions, f"return {entry};", "})()"])
        """The function alone, for a module that has the prelude."""

    def define(self, function: FunctionType, roles: Roles) -> str:
        """Translates a function, once for each way of calling it, and gives its JavaScript name."""
        if (function, roles) not in self._names:
            name = self._names[function, roles] = f"{function.__code__.co_name}${len(self._names)}"
            self.calling.append(function)
            self._definitions.append(_Function(self, Source(function), roles).definition(name))
            self.calling.pop()
        return self._names[function, roles]


class _Function:
    def __init__(self, translation: Translation, source: Source, roles: Roles) -> None:
        self.translation = translation
        self.source = source
        arguments = source.tree.args
        parameters = [each.arg for each in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)]
        if arguments.vararg or arguments.kwarg:
            raise source.error(source.tree, "*args and **kwargs cannot be predicted. Name each parameter.")
        if parameters[:1] == ["self"] and parameters[2:3] == ["keys"] and roles[:2] == ("me", "keys"):
            raise source.error(source.tree, "a movement function is no method. Remove `self`.")
        if (
            parameters[1:3] == ["dt", "keys"]
            and roles[:2] == ("me", "keys")
            and "keys." in ast.unparse(source.tree)
        ):
            raise source.error(source.tree, "the parameters are in the wrong order. Write (me, keys, dt).")
        if len(parameters) != len(roles):
            problem = "a movement function takes three parameters, (me, keys, dt), or those and `time`."
            raise source.error(source.tree, problem)
        self.roles = dict(zip(parameters, roles, strict=True))
        self.variables = [f"${name}" for name in source.locals if name not in parameters]

    def definition(self, name: str) -> str:
        body = self.block(self.source.tree.body)
        parameters = ", ".join(f"${each}" for each in self.roles)
        variables = [f"  let {', '.join(self.variables)};"] if self.variables else []
        return "\n".join([f"function {name}({parameters}) {{", *variables, *body, "  return 0;", "}\n"])

    def block(self, statements: list[ast.stmt]) -> list[str]:
        return [f"  {line}" for statement in statements for line in self.statement(statement)]

    def statement(self, node: ast.stmt) -> list[str]:
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                return []
            case ast.Expr(ast.Call() as call):
                return [f"{self.call(call)};"]
            case ast.Assign(targets, value):
                result = self.values(value)
                return [" = ".join([*reversed([self.target(each) for each in targets]), result]) + ";"]
            case ast.AnnAssign(target, _, ast.expr() as value):
                result = self.values(value)
                return [f"{self.target(target)} = {result};"]
            case ast.AugAssign(target, operator, value):
                result = self.operation(node, operator, self.number(target), self.number(value))
                return [f"{self.target(target)} = {result};"]
            case ast.If(test, body, orelse):
                lines = [f"if ({self.number(test)} != 0) {{", *self.block(body)]
                return [*lines, "} else {", *self.block(orelse), "}"] if orelse else [*lines, "}"]
            case ast.Return(None | ast.Constant(None)):
                return ["return 0;"]
            case ast.Return(ast.expr() as value):
                return [f"return {self.values(value)};"]
            case ast.For() | ast.While():
                raise self.source.error(node, f"a loop cannot be predicted. {_ELSEWHERE}")
        raise self.source.error(node, f"this statement cannot be predicted. {_ELSEWHERE}")

    def target(self, node: ast.expr) -> str:
        match node:
            case ast.Name(name) if not self.role(node):
                return f"${name}"
            case ast.Attribute(ast.Name(name) as owner, field) if self.role(owner) == "me":
                self.translation.writes[field] = None
                return f"${name}.{field}"
            case ast.Tuple(items):
                return f"[{', '.join(map(self.target, items))}]"
        problem = f"`{ast.unparse(node)}` cannot be assigned. Assign to a local or to a field of the entity."
        raise self.source.error(node, problem)

    def values(self, node: ast.expr) -> str:
        """Translates what is assigned or returned, which alone may be a tuple."""
        match node:
            case ast.Tuple(items):
                return f"[{', '.join(map(self.values, items))}]"
            case ast.IfExp(test, body, orelse):
                return f"({self.number(test)} != 0 ? {self.values(body)} : {self.values(orelse)})"
        return self.number(node)

    def number(self, node: ast.expr) -> str:
        if self.source.is_constant(node):
            return self.literal(node, self.source.constant(node))
        match node:
            case ast.Name(name) if not self.role(node):
                return f"${name}"
            case ast.Name(name):
                raise self.source.error(node, f"`{name}` is not a number. Use one of its fields.")
            case ast.Attribute(ast.Name(name) as owner, field) if self.role(owner):
                if self.role(owner) == "me":
                    self.translation.reads[field] = None
                elif field in POINTER_NAMES:
                    self.translation.pointer[field] = None
                else:
                    self.translation.keys[field] = None
                return f"${name}.{field}"
            case ast.Attribute(ast.Attribute(ast.Name(name) as owner, "pressed"), key) if (
                self.role(owner) == "keys"
            ):
                self.translation.keys[key] = self.translation.presses[key] = None
                return f"${name}.pressed.{key}"
            case ast.Subscript(owner, index) if self.source.is_constant(owner):
                if isinstance(table := self.source.constant(owner), tuple | list):
                    items = ", ".join(self.literal(node, item) for item in table)
                    return f"[{items}].at({self.number(index)})"
            case ast.BinOp(left, operator, right):
                return self.operation(node, operator, self.number(left), self.number(right))
            case ast.UnaryOp(operator, operand):
                return self.operation(node, operator, self.number(operand))
            case ast.BoolOp(operator, operands):
                *firsts, result = map(self.number, operands)
                decides = "==" if isinstance(operator, ast.And) else "!="
                for first in reversed(firsts):
                    kept = self.temporary()
                    result = f"(({kept} = {first}) {decides} 0 ? {kept} : {result})"
                return result
            case ast.Compare():
                return self.comparison(node)
            case ast.IfExp(test, body, orelse):
                return f"({self.number(test)} != 0 ? {self.number(body)} : {self.number(orelse)})"
            case ast.Call():
                return self.call(node)
        raise self.source.error(node, f"`{ast.unparse(node)}` cannot be predicted. {_ELSEWHERE}")

    def comparison(self, node: ast.Compare) -> str:
        left, tests = self.number(node.left), []
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            right = self.number(operand)
            kept = "" if operand is node.comparators[-1] else self.temporary()
            tests.append(self.operation(node, operator, left, f"({kept} = {right})" if kept else right))
            left = kept
        return f"({' && '.join(tests)})"

    def operation(self, node: ast.AST, operator: ast.AST, *operands: str) -> str:
        if type(operator) not in _OPERATORS:
            problem = "this operator cannot be predicted. Use + - * / // % **, comparisons, and, or, not."
            raise self.source.error(node, problem)
        return _OPERATORS[type(operator)].format(*operands)

    def call(self, node: ast.Call) -> str:
        name = ast.unparse(node.func)
        callee = self.source.constant(node.func) if self.source.is_constant(node.func) else None
        callee = getattr(callee, "function", callee)  # One movement function may call another.
        if isinstance(callee, FunctionType):
            return self.helper_call(node, callee)
        if not isinstance(callee, Hashable) or callee not in BUILTINS:
            raise self.source.error(
                node,
                f"`{name}` cannot run in the browser. Call min, max, abs, round, int, float, "
                "a `math` function or a plain function of your own, or do this in the game's `tick`.",
            )
        javascript, fewest, most = BUILTINS[callee]
        if node.keywords or not fewest <= len(node.args) <= most:
            count = f"{fewest}{' or more' if most > 2 else f' or {most}' if most > fewest else ''}"
            raise self.source.error(node, f"give `{name}` {count} plain argument(s), without keywords.")
        arguments = [self.number(argument) for argument in node.args]
        if callee in (min, max):
            return functools.reduce(lambda a, b: f"{javascript}({a}, {b})", arguments)
        return f"{javascript}({', '.join(arguments)})"

    def helper_call(self, node: ast.Call, helper: FunctionType) -> str:
        name = ast.unparse(node.func)
        if helper in self.translation.calling:
            raise self.source.error(node, f"`{name}` calls itself. Write it without recursion.")
        try:
            signature = inspect.signature(helper, follow_wrapped=False)
            bound = signature.bind(*node.args, **{each.arg or "**": each.value for each in node.keywords})
        except TypeError as error:
            raise self.source.error(node, f"`{name}` is called wrongly: {error}.") from None
        bound.apply_defaults()
        given = list(bound.arguments.values())
        if any(isinstance(each, tuple | dict) for each in given):
            raise self.source.error(node, f"`{name}` must take named numbers, not *args or **kwargs.")
        arguments = ", ".join(self.argument(node, each) for each in given)
        try:
            return f"{self.translation.define(helper, tuple(map(self.role, given)))}({arguments})"
        except MovementError as inner:
            outer = self.source.error(node, f"`{name}` cannot run in the browser.")
            raise type(inner)(f"{outer}\n{inner}") from None

    def argument(self, call: ast.Call, given: object) -> str:
        if isinstance(given, ast.Name) and self.role(given):
            return f"${given.id}"
        return self.number(given) if isinstance(given, ast.expr) else self.literal(call, given)

    def literal(self, node: ast.expr, value: object) -> str:
        if not isinstance(value, Real) or (isinstance(value, int) and abs(value) > 2**53):
            problem = f"`{ast.unparse(node)}` is not a number that a browser can hold. {_ELSEWHERE}"
            raise self.source.error(node, problem)
        text = json.dumps(value if isinstance(value, int) else float(value))
        return f"({text})" if text.startswith("-") else text

    def role(self, node: object) -> str | None:
        return self.roles.get(node.id) if isinstance(node, ast.Name) else None

    def temporary(self) -> str:
        self.variables.append(f"t{len(self.variables)}")
        return self.variables[-1]

"""Turns a movement function into instructions for the compiled module, which gives Python's very results.

It is only ever a short cut. For what it cannot express there is no program, and the function is called.
"""

import ast
import builtins
import inspect
import math
import operator
from collections.abc import Callable
from enum import IntEnum
from types import FunctionType
from typing import Any

from vimp_host.game.movement.library import BUILTINS
from vimp_host.game.movement.source import Source

_MOST_INSTRUCTIONS = 10_000


class Op(IntEnum):
    """native/movement.pxi has the same. An instruction is one of these, its result and two operands."""

    LOAD, STORE, COPY, JUMP, JUMP_IF, JUMP_UNLESS, ADD, SUBTRACT, MULTIPLY, DIVIDE, NEGATE, ABSOLUTE = range(
        12
    )
    LESS, LESS_OR_EQUAL, EQUAL, UNEQUAL, NOT, SINE, COSINE, CALL, END = range(12, 21)
    EMPTY, LOAD_KEY, LOAD_PRESS, ANGLE_OF, POWER = range(21, 26)


_JUMPS = Op.JUMP, Op.JUMP_IF, Op.JUMP_UNLESS
Operation = Op | Callable[..., Any]
_OPERATORS: dict[type[ast.AST], Operation] = {
    ast.Add: Op.ADD,
    ast.Sub: Op.SUBTRACT,
    ast.Mult: Op.MULTIPLY,
    ast.Div: Op.DIVIDE,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: Op.POWER,
    ast.UAdd: operator.pos,
    ast.USub: Op.NEGATE,
    ast.Not: Op.NOT,
    ast.Eq: Op.EQUAL,
    ast.NotEq: Op.UNEQUAL,
    ast.Lt: Op.LESS,
    ast.LtE: Op.LESS_OR_EQUAL,
}
_MIRRORED: dict[type[ast.AST], Operation] = {ast.Gt: Op.LESS, ast.GtE: Op.LESS_OR_EQUAL}
_FUNCTIONS: dict[object, Op] = {
    abs: Op.ABSOLUTE,
    math.sin: Op.SINE,
    math.cos: Op.COSINE,
    math.atan2: Op.ANGLE_OF,
}

Result = Any
"""A register's number, a list of results for a tuple, or "me" or "keys"."""


class UnsupportedError(Exception):
    pass


class Program:
    """Helpers are written out where they are called. Registers 0 and 1 hold `dt` and the time."""

    def __init__(self, function: FunctionType) -> None:
        self.code: list[list[int]] = []
        self.values: list[float | None] = [None, None]
        """The constants, by register."""
        self.fields: dict[str, list[str]] = {"me": [], "keys": [], "pressed": []}
        self.calls: list[tuple[Callable[..., Any], tuple[int, ...]]] = []
        self.guards: list[tuple[bool, Any, Any, object]] = []
        """What must still hold for it to run. Each is (is an attribute, owner, key, value)."""
        self._variables: list[int] = []
        self._own: dict[str, int] = {}
        self._sources: dict[FunctionType, Source] = {}
        parameters = function.__code__.co_varnames[: function.__code__.co_argcount]
        self.inline(function, dict(zip(parameters, ("me", "keys", 0, 1), strict=False)))
        self.emit(Op.END)
        for name, register in self._own.items():
            self.emit(Op.STORE, register, 0, self._number_of("me", name))
        self.emit(Op.END)
        for instruction in self.code:
            instruction[3] += len(self._variables) * (instruction[0] in _JUMPS)
        self.code[:0] = [[Op.EMPTY, register, 0, 0] for register in self._variables]

    def inline(self, function: FunctionType, arguments: dict[str, Result]) -> Result:
        if function not in self._sources:
            self._sources[function] = Source(function)
        return _Body(self, self._sources[function], arguments).result

    def register(self, value: object = None) -> int:
        if not (value is None or type(value) in (float, int, bool)) or not abs(value or 0) < 2**53:  # type: ignore[arg-type]
            raise UnsupportedError
        self.values.append(value)  # type: ignore[arg-type]
        return len(self.values) - 1

    def emit(self, op: Op, to: int = 0, a: int = 0, b: int = 0) -> list[int]:
        if len(self.code) >= _MOST_INSTRUCTIONS or not all(type(it) is int for it in (to, a, b)):
            raise UnsupportedError
        self.code.append([op, to, a, b])
        return self.code[-1]

    def land(self, *jumps: list[int]) -> None:
        """Makes those lead to the next instruction."""
        for jump in jumps:
            jump[3] = len(self.code)

    def apply(self, operation: Operation, *operands: int) -> int:
        to = self.register()
        if not all(type(it) is int for it in operands):
            raise UnsupportedError
        if isinstance(operation, Op):
            self.emit(operation, to, *operands)
        else:
            self.calls.append((operation, operands))
            self.emit(Op.CALL, to, 0, len(self.calls) - 1)
        return to

    def copy(self, result: Result, to: Result = None) -> Result:
        """To new registers, or to those of another result of the same shape."""
        if not isinstance(result, list):
            return self.emit(Op.COPY, self.register() if to is None else to, result)[1]
        if to is not None and not (isinstance(to, list) and len(to) == len(result)):
            raise UnsupportedError
        return [self.copy(*pair) for pair in zip(result, to or [None] * len(result), strict=True)]

    def variable(self, like: Result) -> Result:
        """Registers that each run empties. One that is copied while empty makes the program give up."""
        if isinstance(like, list):
            return [*map(self.variable, like)]
        self._variables.append(self.register())
        return self._variables[-1]

    def load(self, owner: str, name: str) -> int:
        register = self._field(name) if owner == "me" else 0
        op = {"me": Op.LOAD, "keys": Op.LOAD_KEY, "pressed": Op.LOAD_PRESS}[owner]
        return self.emit(op, self.register(), register, self._number_of(owner, name))[1]

    def store(self, name: str, value: int) -> None:
        self.emit(Op.STORE, self._field(name), value)

    def _field(self, name: str) -> int:
        if name not in self._own:
            self._own[name] = self.variable(0)
        return self._own[name]

    def _number_of(self, owner: str, name: str) -> int:
        if name not in self.fields[owner]:
            self.fields[owner].append(name)
        return self.fields[owner].index(name)


class _Body:
    """One call of a function. The translator has accepted it, so little needs checking here."""

    def __init__(self, program: Program, source: Source, arguments: dict[str, Result]) -> None:
        self.program, self.source = program, source
        self.roles = {name: it for name, it in arguments.items() if isinstance(it, str)}
        self.locals = {name: program.copy(it) for name, it in arguments.items() if name not in self.roles}
        self.assigned = {*self.locals}
        """The locals that have a value by now, whichever way the function came."""
        self.result: Result = None
        self.returns: list[list[int]] = []
        self.block(source.tree.body)
        program.land(*self.returns)

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        program = self.program
        match node:
            case ast.Expr(ast.Call() as call):
                self.call(call)
            case ast.Assign(targets, value):
                result = self.value(value)
                for target in targets:
                    self.assign(target, result)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.value(value))
            case ast.AugAssign(target, op, value):
                self.assign(
                    target, program.apply(_OPERATORS[type(op)], self.value(target), self.value(value))
                )
            case ast.If(test, body, orelse):
                skips, assigned = self.jumps(test, if_true=False), {*self.assigned}
                self.block(body)
                leaves = [program.emit(Op.JUMP)] if orelse else []
                program.land(*skips)
                assigned, self.assigned = self.assigned, assigned
                self.block(orelse)
                self.assigned &= assigned
                program.land(*leaves)
            case ast.Return(value):
                if not (value is None or (isinstance(value, ast.Constant) and value.value is None)):
                    result = self.value(value)
                    self.result = program.copy(result, self.result or program.variable(result))
                self.returns.append(program.emit(Op.JUMP))

    def assign(self, target: ast.expr, result: Result) -> None:
        match target:
            case ast.Name(name):
                self.locals[name] = self.program.copy(
                    result, self.locals.get(name) or self.program.variable(result)
                )
                self.assigned.add(name)
            case ast.Attribute(_, name):
                self.program.store(name, result)
            case ast.Tuple(items) if isinstance(result, list) and len(items) == len(result):
                for pair in zip(items, result, strict=True):
                    self.assign(*pair)
            case _:
                raise UnsupportedError

    def value(self, node: ast.expr) -> Result:
        """It may be a local's own register. A tuple's never are, so assigning one cannot change it."""
        program = self.program
        if self.source.is_constant(node):
            return program.register(self.constant(node))
        match node:
            case ast.Name(name) if name in self.assigned and type(self.locals[name]) is int:
                return self.locals[name]
            case ast.Name(name) if name in self.locals:
                return program.copy(self.locals[name])
            case ast.Tuple(items):
                results = map(self.value, items)
                return [program.copy(it) if it in self.locals.values() else it for it in results]
            case ast.Attribute(ast.Name(owner), name):
                return program.load(self.roles[owner], name)
            case ast.Attribute(ast.Attribute(_, "pressed"), name):
                return program.load("pressed", name)
            case ast.Subscript(table, index):
                return program.apply(self.constant(table).__getitem__, self.value(index))
            case ast.BinOp(left, op, right):
                return program.apply(_OPERATORS[type(op)], self.value(left), self.value(right))
            case ast.UnaryOp(op, operand):
                return program.apply(_OPERATORS[type(op)], self.value(operand))
            case ast.BoolOp(op, operands):
                jump, result, exits = Op.JUMP_IF if isinstance(op, ast.Or) else Op.JUMP_UNLESS, None, []
                for operand in operands:
                    result = program.copy(self.value(operand), result)
                    exits.append(program.emit(jump, 0, result))
                program.land(*exits)
                return result
            case ast.Compare():
                return self.comparison(node)
            case ast.IfExp(test, body, orelse):
                skips = self.jumps(test, if_true=False)
                result, leave = program.copy(self.value(body)), program.emit(Op.JUMP)
                program.land(*skips)
                program.copy(self.value(orelse), result)
                program.land(leave)
                return result
            case ast.Call() if (result := self.call(node)) is not None:
                return result
        raise UnsupportedError

    def jumps(self, test: ast.expr, *, if_true: bool) -> list[list[int]]:
        """Those that are taken if the test comes out so. The caller lands them."""
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return self.jumps(operand, if_true=not if_true)
            case ast.BoolOp(op, [*firsts, last]):
                decides = isinstance(op, ast.Or)
                early = [jump for it in firsts for jump in self.jumps(it, if_true=decides)]
                late = self.jumps(last, if_true=if_true)
                if decides == if_true:
                    return early + late
                self.program.land(*early)
                return late
        return [self.program.emit(Op.JUMP_IF if if_true else Op.JUMP_UNLESS, 0, self.value(test))]

    def comparison(self, node: ast.Compare) -> int:
        program, left, exits = self.program, self.value(node.left), []
        result = program.register()
        for op, operand in zip(node.ops, node.comparators, strict=True):
            right = self.value(operand)
            pair = (right, left) if type(op) in _MIRRORED else (left, right)
            program.emit((_OPERATORS | _MIRRORED)[type(op)], result, *pair)  # type: ignore[arg-type]
            if operand is not node.comparators[-1]:
                exits.append(program.emit(Op.JUMP_UNLESS, 0, result))
            left = right
        program.land(*exits)
        return result

    def call(self, node: ast.Call) -> Result:
        program, callee = self.program, self.constant(node.func)
        callee = getattr(callee, "function", callee)
        arguments = [*map(self.argument, node.args)]
        if isinstance(callee, FunctionType):
            named = {each.arg or "": self.argument(each.value) for each in node.keywords}
            signature = inspect.signature(callee, follow_wrapped=False)
            given = signature.bind(*arguments, **named).arguments
            defaults = {
                name: program.register(it.default)
                for name, it in signature.parameters.items()
                if name not in given
            }
            result = program.inline(callee, given | defaults)
            return result if result is None else program.copy(result)
        if callee not in BUILTINS:
            raise UnsupportedError
        if callee not in (min, max):
            return program.apply(_FUNCTIONS.get(callee, callee), *arguments)
        best = program.copy(arguments[0])
        for other in arguments[1:]:
            is_better = program.apply(Op.LESS, *((other, best) if callee is min else (best, other)))
            skip = program.emit(Op.JUMP_UNLESS, 0, is_better)
            program.copy(other, best)
            program.land(skip)
        return best

    def argument(self, node: ast.expr) -> Result:
        return (
            self.roles[node.id] if isinstance(node, ast.Name) and node.id in self.roles else self.value(node)
        )

    def constant(self, node: ast.expr) -> Any:
        """Its value now. A game may change it later, so each step of the way to it is guarded."""
        function = self.source.function
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        step: tuple[bool, Any, Any]
        match node:
            case ast.Name(name) if name in cells:
                step = True, cells[name], "cell_contents"
            case ast.Name(name):
                step = False, function.__globals__ if name in function.__globals__ else vars(builtins), name
            case ast.Attribute(owner, name):
                step = True, self.constant(owner), name
            case ast.Subscript(owner, index):
                step = False, self.constant(owner), self.constant(index)
            case _:
                return ast.literal_eval(node)
        holder: Any
        is_attribute, holder, key = step
        value = getattr(holder, key) if is_attribute else holder[key]
        if not any(holder is other and key == known for _, other, known, _ in self.program.guards):
            self.program.guards.append((*step, value))
        return value

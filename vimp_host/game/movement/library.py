"""The functions that movement code may call, and JavaScript that gives Python's results for them."""

import math
from typing import NamedTuple


class Builtin(NamedTuple):
    javascript: str
    fewest: int = 1
    most: int = 1


_MANY = 255
_SAME_IN_BOTH = (
    "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh sqrt cbrt exp expm1 log1p log2 log10"
)

BUILTINS: dict[object, Builtin] = {
    **{getattr(math, name): Builtin(f"Math.{name}") for name in _SAME_IN_BOTH.split()},
    abs: Builtin("Math.abs"),
    bool: Builtin("bool"),
    float: Builtin("Number"),
    int: Builtin("trunc"),
    max: Builtin("max", 2, _MANY),
    min: Builtin("min", 2, _MANY),
    pow: Builtin("Math.pow", 2, 2),
    round: Builtin("round", 1, 2),
    math.atan2: Builtin("Math.atan2", 2, 2),
    math.ceil: Builtin("ceil"),
    math.copysign: Builtin("copysign", 2, 2),
    math.degrees: Builtin("degrees"),
    math.exp2: Builtin("exp2"),
    math.fabs: Builtin("Math.abs"),
    math.floor: Builtin("floor"),
    math.fmod: Builtin("fmod", 2, 2),
    math.hypot: Builtin("Math.hypot", 1, _MANY),
    math.isfinite: Builtin("isFinite"),
    math.isinf: Builtin("isinf"),
    math.isnan: Builtin("isNaN"),
    math.log: Builtin("log", 1, 2),
    math.pow: Builtin("Math.pow", 2, 2),
    math.radians: Builtin("radians"),
    math.remainder: Builtin("remainder", 2, 2),
    math.trunc: Builtin("trunc"),
}

# Adding 0 turns JavaScript's -0 into 0, as Python's integers have no such value.
PRELUDE = """\
const bool = (x) => x != 0;
const trunc = (x) => Math.trunc(x) + 0;
const floor = (x) => Math.floor(x) + 0;
const ceil = (x) => Math.ceil(x) + 0;
const min = (a, b) => (b < a ? b : a);
const max = (a, b) => (b > a ? b : a);
const copysign = (x, sign) => (sign < 0 || Object.is(sign, -0) ? -Math.abs(x) : Math.abs(x));
const degrees = (x) => x * (180 / Math.PI);
const radians = (x) => x * (Math.PI / 180);
const exp2 = (x) => 2 ** x;
const isinf = (x) => Math.abs(x) === Infinity;
const log = (x, base) => (base === undefined ? Math.log(x) : Math.log(x) / Math.log(base));
const fmod = (a, b) => a % b;
function mod(a, b) {
  const rest = a % b;
  return rest === 0 ? copysign(0, b) : rest < 0 !== b < 0 ? rest + b : rest;
}
function floordiv(a, b) {
  const rest = a % b;
  const quotient = (a - rest) / b - (rest !== 0 && rest < 0 !== b < 0);
  return quotient === 0 ? copysign(0, a / b) : Math.round(quotient);
}
function remainder(a, b) {
  const size = Math.abs(b);
  const below = Math.abs(a) % size;
  const above = size - below;
  const isBelow = below === above ? Math.abs(a) % (2 * size) < size : below < above;
  return copysign(1, a) * (isBelow ? below : -above);
}
function round(x, digits) {
  if (digits === undefined) return Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) + 0 : Math.round(x) + 0;
  if (digits < 0) return round(x / 10 ** -digits) * 10 ** -digits;
  const isTie = Math.abs((x * 2 ** digits) % 1) === 0.5;
  return isTie ? round(x * 10 ** digits) / 10 ** digits : Number((+x).toFixed(Math.min(digits, 100)));
}
"""

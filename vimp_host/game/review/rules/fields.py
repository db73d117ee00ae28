"""Rule G1: fields and class attributes that do not do what they seem to."""

import ast
import dataclasses
import inspect
import sys
from collections.abc import Iterator
from typing import Any, get_args

from vimp_host.game import entity
from vimp_host.game.entity import BUILT_IN, Entity, Event, Record, field_names, looks_of
from vimp_host.game.findings import Findings, meant_by, warning
from vimp_host.game.looks import Look, Text
from vimp_host.game.projectile import FLOWN, Projectile
from vimp_host.game.review.context import Context
from vimp_host.game.review.source import name_of, number_in
from vimp_host.wire.fields import FIELD_TYPES, FieldType
from vimp_host.world.shapes import Body

_WIRE_NAMES = (*FIELD_TYPES, "radians")
_FOR_PLAIN = {"str": "text", "bool": "flag", "int": "i32", "float": "f32"}
_IN_THE_HEADING = ("still", "always_visible", "key")
_OF_LOOKS = ("color", "colour", "image", "sprite", "size", "radius", "width", "height", "layer", "opacity")
_ON_GROUND = ("onground", "onGround", "grounded", "is_grounded", "is_on_ground", "on_floor", "is_on_floor")
_OF_BODIES = ("solid", "static", "mass", "density", "damping", "bounce", "friction", "gravity")


def check_fields(game: Context) -> Findings:
    for kind in game.setup.kinds:
        for rule in _unsent, _colons, _defaults, _secrets, _attributes, _methods, _constructor:
            yield from rule(kind, game)
    yield from _baseless(game)
    yield from _unlisted(game)
    yield from _ownerless(game)


def _ownerless(game: Context) -> Findings:
    """What is added or emitted is nobody's actor, so only a field can say whose colour it has."""
    source, spawn = game.source, game.source.method(game.setup.plugin.game, "spawn")
    for call in (it for it in source.all(ast.Call) if _is_put_in_room(it)):
        kind = game.types.kind(getattr(call.args[0], "func", None)) if call.args else None
        # Rule G4 names an actor that `spawn` adds.
        is_actor = kind is game.setup.actor and source.scope(call) is spawn
        if not kind or is_actor or "owner" in game.sent(kind):
            continue
        if any("player" in (getattr(it, "color", None), getattr(it, "tint", None)) for it in looks_of(kind)):
            problem = f"{kind.__name__} has the colour 'player', but is no player's actor"
            yield source.warn("C3", call, problem, "Declare `owner: u8`, and set it to the player's id")


def _is_put_in_room(call: ast.Call) -> bool:
    return name_of(call.func) in ("add", "emit") and name_of(getattr(call.func, "value", call)) == "room"


def _baseless(game: Context) -> Findings:
    for written in (it for it in game.source.all(ast.ClassDef) if not it.bases):
        kind = game.source.global_value(written)
        if isinstance(kind, type) and isinstance(vars(kind).get("look"), Look) and not kind.__subclasses__():
            fix = f"Write `class {written.name}(Entity)`"
            yield warning("G1", written.name, "has a look, but is not an Entity or an Event", fix)


def _unlisted(game: Context) -> Findings:
    source, listed = game.source, {it.__name__ for it in game.setup.kinds}
    made = {name_of(it.func) for it in source.all(ast.Call)}
    for written in (it for it in source.all(ast.ClassDef) if it.name in made - listed):
        bases = (source.global_value(it) for it in written.bases)
        is_kind = any(isinstance(it, type) and issubclass(it, Record) for it in bases)
        if is_kind and "snapshot" not in game.setup.plugin.config:
            fix = "Declare or import it at the top level of the game's file, or list it in Plugin(entities=)"
            yield source.warn("G1", written, f"`{written.name}` is not known to the host", fix)


def _own_bases(kind: type) -> list[type]:
    return [base for base in kind.__mro__ if base not in (*Projectile.__mro__, Event)]


def _unsent(kind: type[Record], game: Context) -> Findings:
    settled = {*kind._wire, *game.sent(kind), *((*FLOWN, "level") if issubclass(kind, Projectile) else ())}
    for base in _own_bases(kind):
        for name, hint in inspect.get_annotations(base).items():
            place, meaning = f"{base.__name__}.{name}", _evaluated(hint, base)
            wire = next(_wires_in(meaning, game), None)
            if name in settled or name in ("look", "body"):
                continue
            if wire and not issubclass(base, Record):
                problem = f"is not sent, because {base.__name__} is not an Entity or an Event"
                yield warning("G1", place, problem, f"Declare `{name}: {wire}` again in {kind.__name__}")
            elif wire and name in base._wire:  # type: ignore[attr-defined]
                problem = f"inherits {name!r} from a second base, {base.__name__}, so it is not sent"
                yield warning("G1", kind.__name__, problem, f"Declare `{name}: {wire}` again in the class")
            elif wire:
                problem = f"is not sent, because its annotation is not plainly `{wire}`"
                fix = f"To send it, write `{name}: {wire}`. To keep it on the host, use a plain Python type"
                yield warning("G1", place, problem, fix)
            elif meaning is Text or (isinstance(meaning, str) and _is_undefined(meaning, game)):
                word = "Text" if meaning is Text else str(meaning)
                meant = meant_by(word, _WIRE_NAMES, 0.6)
                fix = f"Write `{name}: {meant}`" if meant else f"Use one of: {', '.join(_WIRE_NAMES)}"
                yield warning("G1", place, f"is not sent, because {word} is not a wire type", fix)
            elif issubclass(kind, Event) and name in field_names(kind) and not name.startswith("_"):
                plain = _FOR_PLAIN.get(getattr(meaning, "__name__", ""))
                fix = f"Write `{name}: {plain}`" if plain else f"Use one of: {', '.join(_WIRE_NAMES)}"
                yield warning("G1", place, "is not sent with the event, because it has no wire type", fix)


def _colons(kind: type[Record], game: Context) -> Findings:
    for line in game.source.body(kind):
        if isinstance(line, ast.AnnAssign) and not line.value:
            name, shown = name_of(line.target), ast.unparse(line.annotation)
            is_made = name in ("look", "body") and isinstance(line.annotation, ast.Call | ast.List)
            if is_made or number_in(line.annotation) is not None:
                fix = f"Write `{name} = {shown}`" if is_made else f"Write `{name}: f32 = {shown}`"
                yield warning("G1", f"{kind.__name__}.{name}", "has a value where its type belongs", fix)


def _evaluated(hint: Any, owner: type) -> Any:
    """It stays text if it cannot be evaluated. Quotes under `from __future__` make text of text."""
    for _ in range(2):
        try:
            hint = eval(hint, {**vars(sys.modules[owner.__module__])}, dict(vars(owner)))
        except Exception:
            break
    return hint


def _wires_in(hint: Any, game: Context) -> Iterator[str]:
    if isinstance(hint, FieldType):
        yield "radians" if hint.interp == "lerpAngle" else hint.name
    elif isinstance(hint, str):
        # An alias may be local to a function, or imported only for type checkers.
        aliases = (game.source.assigned(it) for it in game.source.all(ast.Name) if it.id == hint)
        words = [hint.strip("]").rpartition("[")[2], *(name_of(it) for it in aliases if it)]
        yield from (word for word in words if word in _WIRE_NAMES)
    elif not isinstance(hint, type):
        wrapped = (getattr(hint, name, None) for name in ("__value__", "__supertype__", "type"))
        for part in [*get_args(hint), *filter(None, wrapped)]:
            yield from () if isinstance(part, str) else _wires_in(part, game)


def _is_undefined(word: str, game: Context) -> bool:
    source = game.source
    defined = [it.name for it in source.all(ast.ClassDef)]
    defined += [it.asname or it.name for it in source.all(ast.alias)]
    defined += [it.id for it in source.all(ast.Name) if isinstance(it.ctx, ast.Store)]
    return word.isidentifier() and word not in defined


def _defaults(kind: type[Record], game: Context) -> Findings:
    for field in dataclasses.fields(kind):  # type: ignore[arg-type]
        name, wire = field.name, kind._wire.get(field.name)
        holders = (it for it in _own_bases(kind) if name in vars(it) or name in inspect.get_annotations(it))
        if not (holder := next(holders, None)) or _is_passed_on(name, game):
            continue
        place, own = f"{holder.__name__}.{name}", vars(holder).get("__dataclass_fields__", {}).get(name)
        written = vars(holder).get(name, own.default if own else field.default)
        if not (
            written is field.default or hasattr(written, "__get__") or repr(written) == repr(field.default)
        ):
            hint = _wire_name(wire, written) if wire else getattr(field.type, "__name__", field.type)
            audience = kind._audiences.get(name)
            hint = f"{('TeamOnly', 'Private')[audience - 1]}[{hint}]" if audience else hint
            was = "" if field.default is dataclasses.MISSING else f", so it starts at {field.default!r}"
            problem, fix = f"has no annotation and is ignored{was}", f"Write `{name}: {hint} = {written!r}`"
            if not issubclass(holder, Record) or name in inspect.get_annotations(holder):
                problem, fix = f"does not reach {kind.__name__}{was}", f"{fix} in {kind.__name__}"
            yield warning("G1", place, problem, fix)
        elif wire and field.default is not dataclasses.MISSING and not _fits(wire, field.default):
            better = _wire_name(wire, field.default)
            fix = f"Write `{name}: {better}`" if better != wire.name else "Give it a value that fits"
            if isinstance(field.default, tuple) and len(field.default) == 1:
                fix = "Remove the comma after it"
            yield warning(
                "G1", place, f"starts at {field.default!r:.40}, but {wire.name} holds {wire.holds}", fix
            )


def _is_passed_on(name: str, game: Context) -> bool:
    """Whether a class's own value is handed to the constructor, as in `kind(x, y, hp=kind.hp)`."""
    given = {
        name_of(it.func) for it in game.source.all(ast.Call) if name in (word.arg for word in it.keywords)
    }
    return any(name_of(it.value) in given for it in game.source.reads(name))


def _fits(wire: FieldType, value: object) -> bool:
    try:
        return bool(wire.fit(value) == value) or wire.name == "flag"
    except TypeError:
        return False


def _wire_name(wire: FieldType, value: object) -> str:
    """That type's name if it holds the value, or else that of one which does."""
    others = (FIELD_TYPES[name] for name in ("u16", "i16", "u32", "i32", "f32", "text"))
    return next((it for it in (wire, *others) if _fits(it, value)), wire).name


def _secrets(kind: type[Record], game: Context) -> Findings:
    for base in (it for it in _own_bases(kind)[1:] if issubclass(it, Record)):
        for name in (it for it in inspect.get_annotations(kind) if base._audiences.get(it)):
            if name in kind._wire and not kind._audiences[name]:
                problem = f"is a secret in {base.__name__}, but here it is sent to everybody"
                marker = ("TeamOnly", "Private")[base._audiences[name] - 1]
                fix = f"Write `{name}: {marker}[{kind._wire[name].name}]`"
                yield warning("G1", f"{kind.__name__}.{name}", problem, fix)


def _attributes(kind: type[Record], game: Context) -> Findings:
    for name in (it for it in field_names(kind) if it in ("look", "body")):
        default = kind.__dataclass_fields__[name].default  # type: ignore[attr-defined]
        if isinstance(default, Look | Body):
            problem = f"is annotated, so it is a field and not the class's {name}"
            yield warning("G1", f"{kind.__name__}.{name}", problem, f"Write `{name} = ...`")
    nodes = ast.walk(written) if (written := game.source.definition(kind)) else ()
    mentioned = {it.id for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Load)}
    for name, value in vars(kind).items():
        if name.startswith("_") or name in (*field_names(kind), "look", "body"):
            continue
        place, parts = f"{kind.__name__}.{name}", value if isinstance(value, list | tuple) else [value]
        if wire := next((it for it in _WIRE_NAMES if value is vars(entity)[it]), None):
            yield warning("G1", place, "is a type, and not a field of that type", f"Write `{name}: {wire}`")
        elif wire := next((it for it in _called_for(name, kind, game) if it in _WIRE_NAMES), None):
            yield warning(
                "G1", place, "has no annotation, so it is not sent", f"Write `{name}: {wire} = {value!r}`"
            )
        is_known = wire or hasattr(Projectile, name) or name in inspect.get_annotations(kind)
        if is_known or game.source.uses(name) or name in mentioned:
            continue
        if isinstance(value, Body):
            fix = "Name it `body`"
        elif parts and all(isinstance(it, Look) and it not in looks_of(kind) for it in parts):
            fix = "Name it `look`. Several looks go in one list"
        elif name in _IN_THE_HEADING:
            fix = f"Write `class {kind.__name__}({kind.__bases__[0].__name__}, {name}={value!r})`"
        elif name in _OF_LOOKS:
            fix = "Put it in the look, as in `look = Circle(8, color='gold')`"
        elif name in _OF_BODIES:
            fix = "Say it in the body, as in `body = Body(kind='static', bounce=0.5)`"
        elif meant := meant_by(name, field_names(kind), 0.8):
            fix = f"Perhaps you meant the field {meant!r}"
        elif issubclass(kind, Event) and type(value).__name__ in _FOR_PLAIN and name.islower():
            fix = f"To send it, write `{name}: {_FOR_PLAIN[type(value).__name__]} = {value!r}`"
        else:
            continue
        yield warning("G1", place, "means nothing to the host, and nothing reads it", fix)


def _called_for(name: str, kind: type, game: Context) -> Iterator[str]:
    """The `u8` of `name = u8(3)`."""
    for statement in game.source.body(kind):
        match statement:
            case ast.Assign([ast.Name(target)], ast.Call(function)) if target == name:
                yield name_of(function)


def _methods(kind: type[Record], game: Context) -> Findings:
    source, body = game.source, game.source.body(kind)
    for method in (it for it in body if isinstance(it, ast.FunctionDef)):
        name, place = method.name, f"{kind.__name__}.{method.name}"
        if isinstance(vars(kind).get(name), property) and name not in game.sent(kind):
            wire = name_of(method.returns) if method.returns else ""
            if wire in _WIRE_NAMES:
                fix = f"Declare `{name}: {wire}`, and set it in `tick`"
                yield warning("G1", place, "is a property, so it is not sent", fix)
        meant = meant_by(f"__{name.strip('_')}__", ["__post_init__", "__init__"], 0.9)
        if meant and not hasattr(object, name) and name != meant and not source.uses(name):
            yield warning("G1", place, "is never called", "Name it `__post_init__`")
        for line in (it for it in ast.walk(method) if isinstance(it, ast.AnnAssign)):
            field, wire = name_of(line.target), name_of(line.annotation)
            if isinstance(line.target, ast.Attribute) and wire in _WIRE_NAMES and field not in kind._wire:
                problem = f"`{field}` is declared in a method, so it is not sent"
                yield source.warn("G1", line, problem, f"Declare `{field}: {wire}` in the class's body")
    for name in (it for it in field_names(kind) if it in _ON_GROUND and game.setup.plugin.gravity):
        is_given = any(it.arg == name for it in source.all(ast.keyword)) or game.is_written(name, [kind])
        if not is_given and getattr(kind, "body", None):
            fix = "Write `on_ground: flag`, which physics keeps"
            yield warning("G1", f"{kind.__name__}.{name}", "is never set", fix)


def _constructor(kind: type[Record], game: Context) -> Findings:
    if kind.__dataclass_params__.eq:  # type: ignore[attr-defined]
        problem = "is a dataclass already, and a second @dataclass loses its defaults and its identity"
        yield warning("G1", kind.__name__, problem, "Remove @dataclass")
    if not (written := game.source.method(kind, "__init__")):
        return
    mentioned = {name_of(it) for it in ast.walk(written)}
    due = inspect.get_annotations(kind) if "__init__" in mentioned else field_names(kind)
    for field in dataclasses.fields(kind):  # type: ignore[arg-type]
        is_zero = issubclass(kind, Entity) and field.name in BUILT_IN and not field.default
        if field.name in due and field.name not in mentioned and not is_zero:
            fix = "Remove __init__, which the class gets by itself; other work goes in __post_init__"
            yield warning("G1", f"{kind.__name__}.__init__", f"does not set the field {field.name!r}", fix)

"""Rules for projectiles."""

import dataclasses

from vimp_host.game.entity import Entity, block_of, field_names, key_of
from vimp_host.game.findings import Findings, fatal, mend_or_declare, warning
from vimp_host.game.game import Game
from vimp_host.game.projectile import (
    MAX_GRAVITY,
    MAX_LIFETIME,
    MAX_SPEED,
    MAX_SPREAD,
    OF_THE_CLASS,
    Projectile,
    default_of,
    targets_of,
)
from vimp_host.game.setup import Setup
from vimp_host.spelling import close_match
from vimp_host.wire.flight import COURSE_FIELDS

_NUMBERS = {
    "speed": (0, MAX_SPEED, "`speed = 600`, in units a second"),
    "lifetime": (0, MAX_LIFETIME, "`lifetime = 2`, in seconds"),
    "gravity": (-MAX_GRAVITY, MAX_GRAVITY, "`gravity = 900`, in units a second each second"),
}
_OTHER_WORDS = {
    "ttl": "lifetime",
    "life": "lifetime",
    "velocity": "speed",
    "target": "hits",
    "targets": "hits",
}


def check_projectile(kind: type[Projectile]) -> Findings:
    """Its declaration alone."""
    name, fields = kind.__name__, field_names(kind)
    if misplaced := [it for it in OF_THE_CLASS if it in fields]:
        for it in misplaced:
            yield fatal("P1", f"{name}.{it}", "is a field, but belongs to the class", "Remove its annotation")
        return
    for it, (low, high, example) in _NUMBERS.items():
        if not (type(value := default_of(kind, it)) in (int, float) and low <= value <= high):
            yield fatal("P1", f"{name}.{it}", f"is not a number from {low} to {high}", f"Write {example}")
    for it in (it for it in ("vx", "vy", "z", "spin") if it in fields):
        problem = "is not a field that a projectile can have"
        yield fatal(
            "P1", f"{name}.{it}", problem, "Remove it; `speed`, `angle` and `gravity` give the course"
        )
    for it in (it for it in ("x", "y", "angle", "level") if kind._audiences.get(it)):
        yield fatal("P1", f"{name}.{it}", "cannot be private", "Hide the projectile with a View")
    if kind.body:
        yield fatal(
            "P1", f"{name}.body", "a projectile has no body", "Remove it, or make the class an Entity"
        )
    hit = kind.hits if isinstance(kind.hits, list | tuple) else [] if kind.hits is None else [kind.hits]
    if not all(
        isinstance(it, type) and issubclass(it, Entity) and not issubclass(it, Projectile) for it in hit
    ):
        fix = "Write `hits = Monster` or `hits = Monster, Door`, below those classes"
        yield fatal("P1", f"{name}.hits", "must be classes of entities that are not projectiles", fix)
    turns = kind.spread if isinstance(kind.spread, list | tuple) else ()
    if not (
        0 < len(turns) <= MAX_SPREAD and all(isinstance(it, int | float) and abs(it) < 7 for it in turns)
    ):
        fix = "Write `spread = -0.2, 0, 0.2`, in radians"
        yield fatal("P1", f"{name}.spread", f"is not a list of 1 to {MAX_SPREAD} angles", fix)
    for it, example in ("trigger", "shots"), ("aim", "turret"):
        if not isinstance(getattr(kind, it), str | None) or kind.aim is None is getattr(kind, it):
            yield fatal(
                "P1", f"{name}.{it}", "is not the name of an actor's field", f'Write `{it} = "{example}"`'
            )
    yield from _strays(kind)


def _strays(kind: type[Projectile]) -> Findings:
    for it in (it for it in vars(kind) if not it.startswith("_")):
        place = f"{kind.__name__}.{it}"
        meant = _OTHER_WORDS.get(it) or close_match(it, [*_NUMBERS, *OF_THE_CLASS], 0.8)
        if it.startswith("on_") and hasattr(Game, it):
            yield warning("P1", place, "is never called by the host", "Move it to the game's class")
        elif meant and meant not in vars(kind) and meant not in field_names(kind):
            yield warning("P1", place, "means nothing to the host", f"Perhaps you meant {meant!r}")
        elif it in ("aim", "spread") and kind.trigger is None and not kind.__subclasses__():
            yield warning("P1", place, "applies only to what a trigger fires", 'Add `trigger = "shots"`')


def check_projectiles(setup: Setup) -> Findings:
    """How they fit the rest of the game."""
    for kind in setup.projectiles:
        block, declared = setup.schema.blocks.get(key_of(kind)), block_of(kind)
        course = [(it.name, it.ty) for it in block.fields[-len(COURSE_FIELDS) :]] if block else []
        if (
            not block
            or block.kind != declared["kind"]
            or course != [(n, t.name) for n, t in COURSE_FIELDS.items()]
        ):
            fix = f"Leave `snapshot` out, or give it this entry with an id: {declared}"
            yield fatal("P1", f"config.snapshot.{key_of(kind)}", "is not laid out as a projectile's row", fix)
        if kind.hits and not targets_of(kind, setup.kinds):
            fix = "List them in Plugin(entities=[...])"
            yield fatal("P1", f"{kind.__name__}.hits", "names no class of this game", fix)
        if kind.trigger is not None:
            yield from _trigger(kind, kind.trigger, setup)


def _trigger(kind: type[Projectile], trigger: str, setup: Setup) -> Findings:
    place = f"{kind.__name__}.trigger"
    motions = [it for it in setup.motions.values() if trigger in it.move.writes]
    if not motions:
        written = [name for move in setup.moves for name in move.writes]
        fix = mend_or_declare(
            trigger, written, f"`{trigger}: int = 0` in the actor, and add 1 to it in `move`"
        )
        yield fatal("P2", place, f"is {trigger!r}, which no `move` changes", fix)
    for motion in motions:
        actor = motion.kind
        if (wire := actor._wire.get(trigger)) and wire.high < 2**24:
            problem = f"counts every shot, which a field of type {wire.name} cannot"
            fix = f"Declare `{trigger}: int = 0`, or a `u32` if a look follows it"
            yield fatal("P2", f"{actor.__name__}.{trigger}", problem, fix)
        known = [*motion.state_fields, *actor._wire]
        if kind.aim not in known:
            problem = f"is {kind.aim!r}, which the browser does not know of {actor.__name__}"
            yield fatal(
                "P2",
                f"{kind.__name__}.aim",
                problem,
                mend_or_declare(kind.aim, known, f"`{kind.aim}: radians`"),
            )
    for field in dataclasses.fields(kind):
        if field.default is field.default_factory is dataclasses.MISSING:
            fix = "Give it one, and set it in on_fire"
            yield fatal("P2", f"{kind.__name__}.{field.name}", "has no default, which a trigger needs", fix)

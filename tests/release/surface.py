"""Lists everything public, one fact a line. `python -m tests.release.surface` adds what is new."""

import importlib
import inspect
import re
import tempfile
import typing
from pathlib import Path

from pydantic import BaseModel
from typer.main import get_command

import vimp_host
from tests.server.running import make_host
from vimp_host.cli import make_app
from vimp_host.client import observation
from vimp_host.game.view import Camera
from vimp_host.server.net.opening import _SUBPROTOCOLS
from vimp_host.server.settings import ServerSettings
from vimp_host.settings.game import GameConfig
from vimp_host.sim.scenario import Scenario
from vimp_host.wire import codes
from vimp_host.world import terrain

RECORD = Path(__file__).with_name("surface.txt")
MODULES = ("vimp_host", "vimp_host.client", "vimp_host.rl", "vimp_host.testing")
# These classes also serve the host. Only what the manual names of them is public.
PARTLY_PUBLIC = {
    "Animation": (),
    "Bar": (),
    "Body": (),
    "Box": (),
    "Button": (),
    "Choice": (),
    "Circle": (),
    "Crate": ("x", "y", "angle", "level", "state", "enabled"),
    "GameInfo": (),
    "Grid": (),
    "Key": (),
    "Line": (),
    "Menu": (),
    "Particles": (),
    "Prompt": (),
    "Ramp": ("start", "end", "height", "slope", "uphill", "progress"),
    "Sound": (),
    "Sprite": (),
    "Terrain": (
        *("is_open", "path", "ramp_at", "random_point", "symbol_at", "wall_distance"),
        *("has_floor", "landing_level"),
    ),
    "Text": (),
    "View": (),
}
REACHED = {
    "Player.camera": Camera,
    "client.Observation.camera": observation.Camera,
    "client.Observation.chat[]": observation.ChatLine,
    "client.Observation.players[]": observation.Participant,
    "client.Observation.refusals[]": observation.Refusal,
    "client.Observation.vote": observation.Vote,
}
NEVER_CONSTRUCTED = (
    "Client",
    "Crate",
    "Keys",
    "Observation",
    "Player",
    "Ramp",
    "Room",
    "Terrain",
    "Tester",
    "Timer",
)


def parameters(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        position = f" at {place}" if parameter.kind == parameter.POSITIONAL_OR_KEYWORD else ""
        need = "" if parameter.default is parameter.empty else " optional"
        yield f"python {name}({parameter.name}){position}{need}"


def members(cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("vimp_host")]
    names = {name for base in ours for name in [*vars(base), *inspect.get_annotations(base)]}
    return PARTLY_PUBLIC.get(cls.__name__, [name for name in names if not name.startswith("_")])


def python_names():
    for module in map(importlib.import_module, MODULES):
        for short in module.__all__:
            name, value = f"{module.__name__}.{short}", getattr(module, short)
            yield f"python {name}"
            if inspect.isfunction(value):
                yield from parameters(name, value)
            elif inspect.isclass(value):
                made_by_users = inspect.isfunction(value.__init__) or issubclass(value, tuple)
                if made_by_users and short not in NEVER_CONSTRUCTED and not issubclass(value, Exception):
                    yield from parameters(name, value) if short != "GameInfo" else ()
                for member in members(value):
                    yield f"python {name}.{member}"
                    if inspect.isfunction(method := getattr(value, member, None)):
                        yield from parameters(f"{name}.{member}", method)


def reached_names():
    """What a program gets from a public object, though no module exports it."""
    for path, cls in REACHED.items():
        names = getattr(cls, "_fields", None) or members(cls)
        yield from (f"python vimp_host.{path}.{name}" for name in names)
    yield from (f"python vimp_host.Keys.{name}" for name in vars(vimp_host.Keys()))
    for cls in vimp_host.Entity, vimp_host.Event, vimp_host.Projectile:
        keywords = inspect.signature(cls.__init_subclass__).parameters
        yield from (f"python class X(vimp_host.{cls.__name__}, {name}=)" for name in keywords)


def keys(prefix, model):
    for name, field in model.model_fields.items():
        yield f"{prefix}{field.alias or name}"
        for inner in models_in(field.annotation):
            yield from keys(f"{prefix}{field.alias or name}.", inner)


def models_in(annotation):
    if inspect.isclass(annotation) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for part in typing.get_args(annotation) for model in models_in(part)]


def commands(name, command):
    yield f"command {name}"
    for parameter in command.params:
        yield from (f"command {name} {flag}" for flag in parameter.opts)
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {word}", inner)


async def routes_and_metrics():
    with tempfile.TemporaryDirectory() as folder:
        host = make_host(folder, ["holdout"], server={"adminToken": "x" * 32})
        (starlette,) = (part for part in vars(host.app).values() if hasattr(part, "routes"))
        methods = ((route.path, route.methods - {"HEAD"}) for route in starlette.routes)
        routes = [f"route {method} {path}" for path, allowed in methods for method in allowed]
        series = (it for it in host.metrics.registry.collect() if it.name.startswith("vimp_"))
        return [*routes, *(f"metric {it.name} {it.type}" for it in series)]


def script_interface():
    owner = None
    for line in (Path(vimp_host.__file__).parent / "web" / "game-api.js").read_text().splitlines():
        if typedef := re.search(r"@typedef \{object\} (\w+)", line):
            owner = typedef[1]
        elif member := re.search(r"@property (\{.*?\}) \[?(\w+)\]?( |$)", line):
            yield f"client.js {owner}.{member[2]} {member[1]}"


def sdk_names():
    owner = None
    for line in (Path(vimp_host.__file__).parent / "web/sdk/types.d.ts").read_text().splitlines():
        if export := re.match(r"export \w+ (\w+)", line):
            yield f"sdk {(owner := export[1])}"
        elif member := re.match(r"  (?:readonly )?(\w+)[?:(<]", line):
            yield f"sdk {owner}.{member[1]}"


def wire_codes():
    for registry in codes.ServerPort, codes.ClientPort, codes.CloseCode:
        yield from (f"wire {registry.__name__} {code.value} {code.name}" for code in registry)
    yield from (f"wire subprotocol {name}" for name in _SUBPROTOCOLS)


async def surface():
    return {
        *python_names(),
        *reached_names(),
        *keys("config ", GameConfig),
        *keys("config server.", ServerSettings),
        *keys("info ", vimp_host.GameInfo),
        *keys("scenario ", Scenario),
        *(f"map {key}" for key in terrain._KEYS),
        *commands("vimp-host", get_command(make_app())),
        *await routes_and_metrics(),
        *script_interface(),
        *sdk_names(),
        *wire_codes(),
    }


if __name__ == "__main__":
    import asyncio

    lines = {*RECORD.read_text().splitlines(), *asyncio.run(surface())}
    RECORD.write_text("".join(f"{line}\n" for line in sorted(lines)))

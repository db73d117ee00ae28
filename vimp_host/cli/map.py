"""`vimp-host map`: check a map, or draw it."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vimp_host.errors import UserError
from vimp_host.shell import quote

if TYPE_CHECKING:
    from vimp_host.world.terrain import Terrain
    from vimp_host.world.tiled.survey import Survey

app = typer.Typer(help="Check a map, or draw it.", no_args_is_help=True)

File = Annotated[
    Path, typer.Argument(metavar="FILE", help="A VIMP map (.json) or a Tiled map (.tmx, .tmj, .json).")
]
Solid = Annotated[
    list[str] | None, typer.Option(metavar="LAYER", help="Take a Tiled layer for walls. May be repeated.")
]
NotSolid = Annotated[
    list[str] | None,
    typer.Option(metavar="LAYER", help="Let nothing in a Tiled layer block. May be repeated."),
]


@app.command()
def check(file: File, solid: Solid = None, not_solid: NotSolid = None) -> None:
    """Validate a map, and say what its layers became. Exits with 1 if it cannot be played."""
    terrain, survey = _load(file, solid, not_solid)
    spawns = ", ".join(f"{team} {len(points)}" for team, points in terrain.spawns.items() if points)
    _say(f"{file}: ok")
    _item("size", f"{terrain.columns} x {terrain.rows} tiles, step {terrain.data['step']:g}")
    _item("scale", terrain.data.get("scale") or "set by the game")
    _item("edge", "closed" if terrain.edges else "open, unless walls close it")
    if survey.project:
        _item("classes", f"from {survey.project}")
    _item("levels", terrain.level_count)
    _item("walls", f"{sum(map(len, terrain.walls))} rectangles", survey.lines("wall"))
    if terrain.ledges:
        _item("ledges", len(list(terrain.ledges)), survey.lines("ledge"))
    _item("ramps", len(terrain.ramps), survey.lines("ramp"))
    _item("crates", len(terrain.crates), survey.lines("crate"))
    _item("spawns", spawns or "none", survey.lines("spawn"))
    if decoration := list(survey.lines(None)):
        _item("decoration", "nothing below blocks", decoration)
    if survey.undrawn:
        _item("not drawn", "", survey.undrawn)
    if solid or not_solid:
        rulings = json.dumps(_rulings(solid, not_solid), ensure_ascii=False)
        _say(f"To play it so, set the config's solidLayers, as with --set {quote(f'solidLayers={rulings}')}")
    elif decoration:
        _say("If a layer was misread, try --solid LAYER or --not-solid LAYER.")


@app.command()
def preview(
    file: File,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="OUT.svg", help="Default: the map's name with .svg, in this folder."
        ),
    ] = None,
    solid: Solid = None,
    not_solid: NotSolid = None,
) -> None:
    """Draw a map's walls, levels, ramps, crates and spawn points as SVG."""
    from vimp_host.world.preview import draw_svg

    terrain, _ = _load(file, solid, not_solid)
    output = output or Path(f"{file.stem}.svg")
    try:
        if output.exists() and output.samefile(file):
            raise UserError(f"{output} is the map itself; give another name to -o")
        output.write_text(draw_svg(terrain, file.stem), encoding="utf-8")
    except OSError as error:
        raise UserError(f"cannot write {output}: {error.strerror}") from None
    _say(f"wrote {output}")


def _rulings(solid: list[str] | None, not_solid: list[str] | None) -> dict[str, bool]:
    return dict.fromkeys(solid or (), True) | dict.fromkeys(not_solid or (), False)


def _load(file: Path, solid: list[str] | None, not_solid: list[str] | None) -> tuple["Terrain", "Survey"]:
    from vimp_host.world.files import load_map
    from vimp_host.world.terrain import MapError, Terrain
    from vimp_host.world.tiled.survey import Survey, unknown_layers

    rulings, survey = _rulings(solid, not_solid), Survey()
    loaded = load_map(file, rulings, survey)
    for problem in unknown_layers(rulings, survey.layer_names):
        raise UserError(f"{file}: {problem}")
    try:
        terrain = Terrain(loaded.data)
    except MapError as error:
        raise UserError("\n  ".join([f"{file} cannot be played:", *error.problems])) from None
    for warning in [*loaded.warnings, *terrain.warnings]:
        _say(f"warning: {warning}", err=True)
    return terrain, survey


def _item(label: str, value: object, details: Iterable[str] = ()) -> None:
    _say(f"  {label + ':':8} {value}".rstrip())
    for line in details:
        _say(f"    {line}")


def _say(line: str, err: bool = False) -> None:
    from vimp_host.world.maps.report import printable

    typer.echo(printable(line), err=err)

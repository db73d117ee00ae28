"""`vimp-host load`."""

from typing import Annotated

import typer

from vimp_host.cli.serve import Assignments, ConfigFile, Map, game_layers


def load(
    game: Annotated[str, typer.Argument(help="A name, a file or a folder.")],
    players: Annotated[
        int | None, typer.Option(min=1, help="Connected bots a room; by default it is full.")
    ] = None,
    bots: Annotated[
        int | None, typer.Option(min=0, help="The game's own bots a room, which `think`.")
    ] = None,
    rooms: Annotated[int, typer.Option(min=1, max=100, help="Stop at this many rooms.")] = 100,
    seconds: Annotated[float, typer.Option(min=0.2, max=60, help="How long each step is measured.")] = 3,
    map_name: Map = None,
    config: ConfigFile = None,
    assignments: Assignments = None,
) -> None:
    """Fill a local server with bots until its ticks run late, and show what a core holds."""
    from vimp_host.load.ramp import Step, ramp
    from vimp_host.load.summary import HEADING, row, summary
    from vimp_host.server.games import Recipe

    def report(step: Step) -> None:
        typer.echo(f"{HEADING}\n{row(step)}" if step.rooms == 1 else row(step))

    recipe = Recipe(game, game_layers(config, assignments or ()), map_name, bots)
    typer.echo(summary(ramp(recipe, players=players, most_rooms=rooms, seconds=seconds, report=report)))

"""`vimp-host bot`."""

import contextlib
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from vimp_host.errors import UserError


def bot(
    url: Annotated[str, typer.Argument(help="The link that `serve` printed, or a room's link.")],
    count: Annotated[int, typer.Option(min=1, max=255, help="How many bots join.")] = 1,
    script: Annotated[Path | None, typer.Option(help="A Python file with `act(observation)`.")] = None,
    name: Annotated[str, typer.Option(help="Their name; several are numbered.")] = "PyBot",
    team: Annotated[str | None, typer.Option(help="Their team; by default the smallest.")] = None,
    token: Annotated[str | None, typer.Option(envvar="VIMP_BOT_TOKEN", help="An identity token.")] = None,
    seconds: Annotated[float | None, typer.Option(min=0, help="Leave after this long.")] = None,
) -> None:
    """Connect bots that play in a running server's room."""
    import asyncio

    from vimp_host.client.hunter import Hunter
    from vimp_host.client.runner import load_script, run_bots

    names = [name] if count == 1 else [f"{name}{number}" for number in range(1, count + 1)]
    with contextlib.suppress(KeyboardInterrupt), _mistakes_in(script):
        bots = {name: load_script(script) if script else Hunter(seed) for seed, name in enumerate(names)}
        asyncio.run(run_bots(url, bots, typer.echo, team=team, token=token, seconds=seconds))


@contextlib.contextmanager
def _mistakes_in(script: Path | None) -> Iterator[None]:
    """Prints a script's exception from its own first line on, without the event loop that led there."""
    try:
        yield
    except Exception as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code.co_filename != str(script):
            trace = trace.tb_next
        if isinstance(error, UserError) or not (trace or isinstance(error, SyntaxError)):
            raise
        traceback.print_exception(type(error), error, trace)
        raise typer.Exit(1) from None

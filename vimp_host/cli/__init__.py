"""The `vimp-host` command. Each command imports its work only when it runs, so that all start quickly."""

import io
import sys
from importlib import metadata
from typing import Annotated

from typer import Exit, Option, Typer

from vimp_host.cli import bot, check, config, dev, load, map, new, replay, serve, sim
from vimp_host.errors import UserError


def _print_version(asked: bool) -> None:
    if asked:
        print(f"vimp-host {metadata.version('vimp-host')}")
        raise Exit


def _options(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def make_app() -> Typer:
    app = Typer(
        help="Write, run and train for realtime multiplayer games.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(_options)
    authoring = new.new, dev.dev, check.check, config.config
    for command in serve.serve, *authoring, bot.bot, sim.sim, replay.replay, load.load:
        app.command()(command)
    app.add_typer(map.app, name="map")
    return app


def main() -> None:
    # On Windows a pipe or a file gets a legacy code page, which lacks most letters of a name or a path.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        make_app()()
    except UserError as error:
        sys.exit(f"Error: {error}")

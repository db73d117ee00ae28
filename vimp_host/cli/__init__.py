"""The `vimp-host` command. Each command imports its work only when it runs, so that all start quickly."""

import sys

from typer import Typer

from vimp_host.cli import bot, check, config, dev, load, map, new, replay, serve, sim
from vimp_host.errors import UserError


def make_app() -> Typer:
    app = Typer(
        help="Write, run and train for realtime multiplayer games.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    authoring = new.new, dev.dev, check.check, config.config
    for command in serve.serve, *authoring, bot.bot, sim.sim, replay.replay, load.load:
        app.command()(command)
    app.add_typer(map.app, name="map")
    return app


def main() -> None:
    try:
        make_app()()
    except UserError as error:
        sys.exit(f"Error: {error}")

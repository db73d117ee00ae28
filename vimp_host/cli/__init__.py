"""The `vimp-host` command."""

import importlib
import sys

import typer

from vimp_host.errors import UserError

_COMMANDS = ("serve", "dev", "new", "check", "config", "bot", "sim", "replay", "load", "map")


def main() -> None:
    app = typer.Typer(
        help="Write, run and train for realtime multiplayer games.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for name in _COMMANDS:
        try:
            module = importlib.import_module(f"vimp_host.cli.{name}")
        except ModuleNotFoundError as error:
            if error.name != f"vimp_host.cli.{name}":
                raise
            continue
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name))
    try:
        app()
    except UserError as error:
        sys.exit(f"Error: {error}")

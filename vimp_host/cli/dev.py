"""`vimp-host dev`."""

from typing import Annotated

from typer import Argument

from vimp_host.cli import serve


def dev(
    game: Annotated[str, Argument(help="A game's file, folder or name.")] = ".",
    host: serve.Address = None,
    port: serve.Port = None,
    map_name: serve.Map = None,
    bots: serve.Bots = None,
    config: serve.ConfigFile = None,
    assignments: serve.Assignments = None,
    latency: serve.Latency = None,
    jitter: serve.Jitter = None,
    record: serve.Record = None,
    database: serve.Database = None,
    page: serve.Page = None,
    allow_origin: serve.AllowOrigin = None,
) -> None:
    """Run a game while you write it: each save reloads it, and mistakes show in the page."""
    from vimp_host.server.dev.host import DevHost
    from vimp_host.server.games import Recipe, editable_source
    from vimp_host.server.process.listener import Server
    from vimp_host.server.process.main import run

    flags = serve.common_flags(host, port, latency, jitter, record, database, page, allow_origin or None)
    settings = serve.read_settings(config, assignments or (), flags)
    source, folder = editable_source(game)

    def read_recipe() -> Recipe:
        layers = serve.game_layers(config, assignments or ())
        return Recipe(source, layers, map_name, bots, dev=True, lobby=settings.lobby)

    run(settings, lambda: Server(DevHost(settings, read_recipe, folder)))

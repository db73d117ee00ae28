"""`vimp-host config`."""

import json
import re
from enum import StrEnum
from typing import Annotated

from typer import Option

from vimp_host.cli.check import Source
from vimp_host.cli.serve import Assignments, Bots, ConfigFile, Map, game_layers


class Part(StrEnum):
    HOST = "host"
    CLIENT = "client"
    CORE = "core"


def config(
    game: Source,
    part: Annotated[Part, Option(help="The room's config, or one that is built from it.")] = Part.HOST,
    map_name: Map = None,
    bots: Bots = None,
    config: ConfigFile = None,
    assignments: Assignments = None,
) -> None:
    """Print a game's merged config as JSON."""
    from vimp_host.game.loading import load_plugin
    from vimp_host.game.preparation import prepare
    from vimp_host.settings.derived import build_core_config

    layers = game_layers(config, assignments or ())
    setup = prepare(load_plugin(game), layers, map=map_name, bots=bots, reviewed=False)
    core = build_core_config(setup.config)
    data = {Part.HOST: setup.config.dump(), Part.CLIENT: setup.client, Part.CORE: core}[part]
    # A map's row of tiles reads better on one line.
    print(re.sub(r"\[\n[-\d\s,.]+\]", lambda row: json.dumps(json.loads(row[0])), json.dumps(data, indent=2)))

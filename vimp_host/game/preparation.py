"""Makes a `Setup` of a plugin, and checks it against the contract on the way."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from vimp_host.errors import UserError
from vimp_host.game.contract.client_half import check_client_half
from vimp_host.game.contract.declarations import check_declarations, check_shape
from vimp_host.game.contract.host_half import check_config, check_host_half, map_findings
from vimp_host.game.contract.projectiles import check_projectiles
from vimp_host.game.contract.source import check_source
from vimp_host.game.derived.defaults import default_config
from vimp_host.game.derived.maps import build_map
from vimp_host.game.findings import ContractError, Finding, Severity, fatal, warning
from vimp_host.game.info import GameInfo
from vimp_host.game.plugin import Plugin, folder_of, kinds_of
from vimp_host.game.review.lines import line_of, with_line
from vimp_host.game.review.review import review
from vimp_host.game.review.source import Source
from vimp_host.game.setup import Setup
from vimp_host.settings.files import ConfigError
from vimp_host.settings.game import GameConfig, game_config
from vimp_host.settings.layers import Layer
from vimp_host.spelling import close_match
from vimp_host.wire.schema import Schema, SchemaError


def prepare(
    plugin: Plugin,
    layers: Sequence[Layer] = (),
    *,
    map: str | None = None,
    bots: int | None = None,
    dev: bool = False,
    reviewed: bool = True,
) -> Setup:
    """`layers` are the operator's. `map`, a name or a file, and `bots` go over them.

    A `ContractError` lists every finding if any would break the room; otherwise they are the setup's.
    Where nobody will read them, `reviewed=False` saves the time of reading the game's source.
    """
    try:
        setup = _checked(plugin, layers, map, bots, dev)
    except ContractError as refusal:
        source = Source(plugin)
        raise ContractError(plugin.id, [with_line(it, source) for it in refusal.findings]) from None
    except ConfigError as problem:
        if own := re.match(rf"the (config of the )?game {re.escape(repr(plugin.id))}: (\S+)", str(problem)):
            place = f"config.{own[2]}" if own[1] else own[2].replace("scripted.count", "bots")
            line = line_of(place, Source(plugin))
            problem.args = (f"{line}: {problem}".removeprefix(": "),)
        raise
    if not reviewed:
        return setup
    source = Source(plugin)
    return replace(
        setup, findings=[*(with_line(it, source) for it in setup.findings), *review(setup, source)]
    )


def _checked(plugin: Plugin, layers: Sequence[Layer], map: str | None, bots: int | None, dev: bool) -> Setup:
    findings = list(check_shape(plugin))
    if findings:
        raise ContractError(plugin.id, findings)
    findings += check_declarations(plugin)
    try:
        Schema.parse(plugin.config.get("snapshot", {}))
    except SchemaError as problem:
        findings.append(fatal("D1", f"config.{problem.path}", problem.problem))
        plugin = replace(
            plugin, config={key: value for key, value in plugin.config.items() if key != "snapshot"}
        )

    layers = [
        Layer(f"the game {plugin.id!r}", default_config(plugin)),
        Layer(f"the config of the game {plugin.id!r}", plugin.config),
        *layers,
    ]
    try:
        if map is not None:
            layers.append(_map_layer(map, game_config(layers)))
        if bots is not None:
            layers.append(Layer("--bots", {"scripted": {"count": bots}}))
        if dev:
            layers.append(Layer("dev mode", {"isDevMode": True}))
        config = game_config(layers)
    except ConfigError as problem:
        if not findings:
            raise
        raise ContractError(plugin.id, [*findings, fatal("B3", "config", str(problem))]) from None

    findings += check_config(config)
    setup = _assemble(plugin, layers, config, findings)
    findings += check_projectiles(setup)
    findings += [*check_host_half(setup), *check_client_half(setup), *check_source(setup)]
    if any(finding.severity == Severity.FATAL for finding in findings):
        raise ContractError(plugin.id, findings)
    return replace(setup, findings=findings)


def restore(plugin: Plugin, dump: Mapping[str, Any]) -> Setup:
    # 0.1 had no such keys, so neither a game's own values nor today's defaults may apply.
    config = {"dropIn": False, "shareSpawns": False, "waitingRoom": 0, **dump["config"]}
    # Merging would bring back the maps that were switched off or replaced.
    recorded = replace(plugin, maps={}, config={**plugin.config, "maps": config["maps"]})
    setup = prepare(recorded, [Layer("the recorded config", config)], reviewed=False)
    return replace(setup, plugin=plugin, info=GameInfo(**dump["info"]))


def _assemble(plugin: Plugin, layers: Sequence[Layer], config: GameConfig, findings: list[Finding]) -> Setup:
    folder, info, maps = folder_of(plugin), plugin.info or GameInfo(), {}
    findings += (warning("B1", "Plugin(info=)", text) for text in info.warnings)
    for name, source in config.maps.items():
        try:
            maps[name] = build_map(source, config, folder)
            findings += map_findings(name, maps[name].warnings, Severity.WARNING)
        except UserError as refusal:
            findings += map_findings(name, getattr(refusal, "problems", [str(refusal)]), Severity.FATAL)
    assets = folder / "assets"
    names = frozenset(file.relative_to(assets).as_posix() for file in assets.rglob("*") if file.is_file())
    return Setup(
        plugin, layers, config, info, Schema.parse(config.snapshot), maps, assets, names, kinds_of(plugin)
    )


def _map_layer(choice: str, config: GameConfig) -> Layer:
    if choice in config.maps:
        return Layer("--map", {"currentMap": choice})
    file = Path(choice).expanduser()
    if not file.is_file():
        meant = close_match(choice, config.maps)
        hint = f"Did you mean {meant!r}?" if meant else f"The game's maps are: {', '.join(config.maps)}."
        raise ConfigError(f"--map: {choice!r} is neither a map of this game nor a file. {hint}")
    return Layer("--map", {"maps": {file.stem: str(file.resolve())}, "currentMap": file.stem})

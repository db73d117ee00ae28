"""`vimp-host check`."""

from typing import Annotated

from typer import Argument, Exit, secho

from vimp_host.cli.serve import Assignments, ConfigFile, game_layers

Source = Annotated[str, Argument(help="A name, file or folder.", metavar="GAME", show_default=False)]

_CARRIED = (
    "note: A deploy carries the match across. It goes on in a new round, with its scores and room.keep."
)
_ENDED = (
    "note: A deploy ends the match, unrated, and shows and saves it before the room moves. "
    "If scores and room.keep hold all of its progress, set Plugin(carries_progress=True)."
)


def check(game: Source, config: ConfigFile = None, assignments: Assignments = None) -> None:
    """List everything that is wrong with a game. Exits 1 on an error."""
    from vimp_host.game.findings import ContractError, Severity
    from vimp_host.game.loading import load_plugin
    from vimp_host.game.preparation import prepare
    from vimp_host.server.dev.trial import try_out

    plugin = load_plugin(game)
    try:
        setup = prepare(plugin, game_layers(config, assignments or ()))
    except ContractError as refusal:
        findings = refusal.findings
    else:
        findings = [*setup.findings, *filter(None, [try_out(setup)])]
    errors = [finding for finding in findings if finding.severity > Severity.WARNING]
    warnings = [finding for finding in findings if finding.severity == Severity.WARNING]
    for label, color, found in ("error", "red", errors), ("warning", "yellow", warnings):
        for finding in found:
            secho(f"{label} {finding}", fg=color)
    if not errors:
        secho(_CARRIED if plugin.carries_progress else _ENDED)
    secho(f"{plugin.id}: {_count(len(errors), 'error')}, {_count(len(warnings), 'warning')}", bold=True)
    raise Exit(1 if errors else 0)


def _count(number: int, thing: str) -> str:
    return f"{number or 'no'} {thing}{'' if number == 1 else 's'}"

"""Runs every part of the review."""

from collections.abc import Callable

from vimp_host.game.findings import Finding, Findings, warning
from vimp_host.game.review.context import Context
from vimp_host.game.review.lines import with_line
from vimp_host.game.review.rules.attributes import check_attributes
from vimp_host.game.review.rules.calls import check_calls
from vimp_host.game.review.rules.client_config import check_client_config
from vimp_host.game.review.rules.conditions import check_conditions
from vimp_host.game.review.rules.fields import check_fields
from vimp_host.game.review.rules.interaction import check_interaction
from vimp_host.game.review.rules.logic import check_logic
from vimp_host.game.review.rules.names import check_names
from vimp_host.game.review.rules.places import check_places
from vimp_host.game.review.rules.scopes import check_scopes
from vimp_host.game.review.rules.script import check_script
from vimp_host.game.review.rules.units import check_units
from vimp_host.game.review.rules.values import check_values
from vimp_host.game.review.rules.wiring import check_wiring
from vimp_host.game.review.source import Source
from vimp_host.game.setup import Setup

_PARTS = (
    check_fields,
    check_wiring,
    check_scopes,
    check_attributes,
    check_calls,
    check_names,
    check_interaction,
    check_logic,
    check_conditions,
    check_units,
    check_places,
    check_values,
    check_client_config,
    check_script,
)


def review(setup: Setup, source: Source) -> list[Finding]:
    """A comment `# vimp: ignore` silences the warnings of its line."""
    game = Context(setup, source)
    found = (with_line(finding, source) for part in _PARTS for finding in _run(part, game))
    return [finding for finding in dict.fromkeys(found) if finding.line not in source.ignored]


def _run(part: Callable[[Context], Findings], game: Context) -> Findings:
    """Source that a rule cannot follow must not keep a working game from loading."""
    try:
        yield from part(game)
    except Exception as error:
        problem = f"was not fully checked, as {part.__name__} raised {error!r:.100}"
        yield warning("G0", "The game", problem, "Please report this; the game runs as it is")

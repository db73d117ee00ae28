"""Ranks, tie-breakers and ratings against the recorded cases."""

import pytest

from tests.conformance.recordings import recording
from vimp_host.game.info import Entry, GameInfo, Rating, rating_changes, standings

CASES = recording("results.json")["cases"]


def entry(index, player, case):
    left = player.get("quit", player.get("quit_first"))
    return Entry(
        name=str(index),
        account=str(index),
        team=str(player.get("team", "")),
        score=player.get("score", case.get("score", 0)),
        aux=player.get("aux", 0),
        is_bot=player.get("bot", player.get("is_bot", False)),
        quit=None if left is None or left is False else int(left),
        id=index,
    )


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_result(case):
    info, options, players = GameInfo(**case["info"]), case.get("options", {}), case["players"]
    entries = [entry(index, player, case) for index, player in enumerate(players)]
    before = {str(i): Rating(p.get("rating", 1500), p.get("games", 0)) for i, p in enumerate(players)}
    rows = sorted(standings(entries, info), key=lambda row: row["id"])
    changes = rating_changes(entries, info, options, before)
    actual = {
        "ranks": [row["rank"] for row in rows],
        "tie_breakers_shown": [row["tieBreakers"] for row in rows],
        "deltas": pytest.approx([changes.get(entry.account, 0) for entry in entries], abs=0.001),
        "win": rows[0]["outcome"] == "winner",
        "rated": bool(changes),
        "reference": None,
    }
    if info.coop_elo_mode:
        reference = info.coop_elo_mode.rating_for(case["score"], len(players), options)
        actual["reference"] = pytest.approx(reference, abs=0.001)

    expected = dict(case["expected"])
    if "deltas" in expected:
        # An unrated player's change may be written as null or as 0.
        expected["deltas"] = [delta or 0 for delta in expected["deltas"] or [0] * len(players)]
    assert expected == {key: actual[key] for key in expected}

import json
import re

import pytest

from vimp_host.game.info import FieldError, GameInfo, InfoError

BOX = {"name": "mines", "type": "checkbox"}


def test_a_game_that_declares_nothing_has_usable_defaults():
    info = GameInfo()
    assert (info.warnings, info.resolve_options({}), info.automatic_player_count) == ([], {}, None)
    assert info.allows(17)
    assert len(set(info.player_colors)) == 32
    assert json.loads(json.dumps(info.to_json()))["game_interface_width"] == {"min": 740}


@pytest.mark.parametrize(
    ("declaration", "problem"),
    [
        ({"is_betta": True}, "unknown key 'is_betta'; did you mean 'is_beta'?"),
        ({"options": [BOX, BOX]}, "GameInfo.options: 'mines' is declared more than once"),
        (
            {"settings": [{"name": "aim", "type": "select"}]},
            "GameInfo.settings.0: the select 'aim' has no items",
        ),
        ({"settings": [{"name": "aim", "type": "category"}]}, "for preferences only"),
        ({"options": [BOX | {"faction": "red"}]}, "for settings only"),
        ({"options": [{"name": "aim", "type": "slider"}]}, "GameInfo.options.0.type"),
        ({"players": [0]}, "GameInfo.players.0"),
        ({"players": [2, 4], "suggest_player_number": 3}, "suggest_player_number is 3"),
        ({"players": [2, 4], "not_recommend_player_number": [3]}, "not_recommend_player_number has 3"),
        (
            {"suggest_player_number": 3, "not_recommend_player_number": [3]},
            "not_recommend_player_number has 3",
        ),
        ({"players": [3], "player_colors": ["ff0000", "00ff00"]}, "2 colours for 3 players"),
        ({"player_colors": ["red"]}, "'red' is not six hex digits"),
        ({"game_interface_width": {"min": 319}}, "GameInfo.game_interface_width.min"),
        ({"tie_breaker_description": "Gold\nthen land"}, "must be one line"),
        ({"tie_breaker_split": [100, 10]}, "must descend and end in 1"),
        ({"tie_breaker_split": [10, 100, 1]}, "must descend and end in 1"),
        ({"is_coop": True, "team_game": True}, "cannot go with is_coop"),
        ({"coop_elo_mode": {"references": []}}, "needs is_coop"),
        ({"slow_additional_time": float("nan")}, "GameInfo.slow_additional_time"),
    ],
)
def test_a_mistake_is_refused_with_its_place(declaration, problem):
    with pytest.raises(InfoError, match=re.escape(problem)):
        GameInfo(**declaration)


def test_doubtful_declarations_load_with_warnings():
    table = {"players_nbr": 2, "options": {"storms": True}, "elo": {0: 1000, 1: 1100}}
    info = GameInfo(year=1999, losers_not_ranked=True, is_coop=True, coop_elo_mode={"references": [table]})
    assert info.warnings == [
        "year is deprecated and ignored",
        "losers_not_ranked does not suit a two-player or co-op game",
        "coop_elo_mode: no match can have the option storms = True",
        "coop_elo_mode: a winning score should stand for a rating from 1300 to 2500",
    ]


def test_the_automatic_count_is_the_suggestion_or_else_the_lowest():
    assert GameInfo(players=[6, 3, 4]).automatic_player_count == 3
    assert GameInfo(players=range(1, 5), suggest_player_number=4).automatic_player_count == 4


def test_an_operator_overrides_times_and_keeps_the_rest():
    info = GameInfo(options=[BOX], fast_additional_time=5, displays=[{"uid": "fog"}])
    tuned = info.overridden({"slow_additional_time": 99, "team_game": True})
    assert [tuned.additional_time(speed) for speed in ("fast", "medium", "slow")] == [5, 40, 99]
    assert (tuned.options, tuned.displays, tuned.team_game) == (info.options, info.displays, True)


@pytest.mark.parametrize(
    ("dependency", "spoken", "language"),
    [
        (False, ["de"], None),
        (True, ["de", "en"], "de"),
        (["en", "fr"], ["de", "fr", "en"], "fr"),
        (["fr"], [], "fr"),
    ],
)
def test_a_room_takes_the_first_offered_language_that_its_creator_speaks(dependency, spoken, language):
    assert GameInfo(language_dependency=dependency).room_language(spoken) == language


def test_a_favourite_colour_is_given_if_supported_and_free():
    plain = GameInfo(player_colors=["#AA0000", "00aa00", "0000aa"])
    obliging = plain.overridden({"favorite_colors_support": True})
    assert plain.pick_color([], "0000aa") == "aa0000"
    assert obliging.pick_color([], "0000aa") == "0000aa"
    assert obliging.pick_color(["aa0000", "0000aa"], "0000aa") == "00aa00"


def test_expansions_come_back_in_declared_order_and_unknown_ones_are_refused():
    info = GameInfo(expansions=["sea", {"name": "air", "label": "Air war"}])
    assert info.resolve_expansions(["air", "sea", "air"]) == ["sea", "air"]
    for wrong in (["land"], "sea", [{}]):
        with pytest.raises(FieldError, match="expansions"):
            info.resolve_expansions(wrong)


def test_a_hidden_preference_survives_being_stored_twice_and_a_broken_one_reads_as_null():
    info = GameInfo(preferences=[{"name": "layout", "type": "hidden"}])
    stored = info.stored_preferences({"layout": [1, "two"]})
    assert info.viewer_preferences(info.stored_preferences(stored)) == {"layout": [1, "two"]}
    for text in ("{", "NaN", "[" * 100_000, 5):
        assert info.viewer_preferences({"layout": {"stringified": True, "value": text}}) == {"layout": None}


def test_a_dump_reads_back_through_json():
    info = GameInfo(
        options=[BOX],
        alternate_viewer=True,
        displays=[{"uid": "fog", "impliesLock": True}],
        is_coop=True,
        coop_elo_mode={"references": [{"players_nbr": 1, "elo": {0: 1000, 1: 1400}}]},
    )
    assert GameInfo(**json.loads(json.dumps(info.dump()))) == info

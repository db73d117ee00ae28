import pytest

from vimp_host.settings.derived import build_client_config, build_core_config, client_defaults
from vimp_host.settings.game import game_config
from vimp_host.settings.layers import Layer
from vimp_host.wire.codes import ChatCode, TechCode


def configured(**values):
    return game_config([Layer("the game", values)])


def test_every_engine_code_has_a_default_text_and_no_text_is_spare():
    defaults = client_defaults()
    groups = defaults["modules"]["chat"]["params"]["defaultMessages"]
    with_text = {
        f"{group}:{index}" for group, texts in groups.items() for index, text in enumerate(texts) if text
    }
    assert with_text == set(ChatCode)
    assert len(defaults["techInformList"]) == len(TechCode)


def test_a_games_chat_texts_do_not_wipe_the_defaults():
    game = {"modules": {"chat": {"params": {"messages": {"s": ["Full!"]}}}}}
    params = build_client_config(configured(), client_defaults(), game)["modules"]["chat"]["params"]
    assert (params["messages"], params["defaultMessages"]["s"][1]) == ({"s": ["Full!"]}, "Your team: {0}")


def test_the_hosts_values_win_in_the_client_config():
    game = {"prediction": {"timeStep": 1}, "modules": {"vote": {"params": {"time": 1}}}}
    built = build_client_config(configured(timers={"timeStep": 10, "voteTime": 700}), client_defaults(), game)
    assert built["prediction"] == {"timeStep": 10, "playerKeys": {}, "models": {}, "weapons": {}}
    assert built["modules"]["vote"]["params"] == {"time": 700}


def test_one_time_step_drives_the_core_too():
    assert build_core_config(configured(timers={"timeStep": 10}))["engine"]["timeStep"] == 0.01


def test_core_params_reach_the_core_but_cannot_replace_the_engines_keys():
    config = configured(coreParams={"gravity": 9, "friendlyFire": True})
    game = build_core_config(config)["game"]
    assert (game["gravity"], game["friendlyFire"]) == (9, False)


@pytest.mark.parametrize(
    ("levels", "fall_time"),
    [
        ({}, 0.5),
        ({"fallTime": 2}, 2),
        *[({"fallTime": useless}, 0.5) for useless in (0, -1, "2", True, None)],
        (7, 0.5),
    ],
)
def test_the_fall_time_comes_from_the_levels_then_the_key(levels, fall_time):
    config = configured(mapFallTime=0.5, coreParams={"levels": levels})
    assert build_core_config(config)["engine"]["mapFallTime"] == fall_time

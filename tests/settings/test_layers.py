from pathlib import Path
from typing import Any

import pytest

from vimp_host.settings.layers import ConfigError, Layer, Table, deep_merge, file_layer, resolve, set_layer


class Limits(Table):
    max_rooms: int = 1


class Example(Table):
    limits: Limits = Limits()
    names: list[str] | None = None
    free: dict[str, Any] | None = None


def problem(*layers):
    with pytest.raises(ConfigError) as caught:
        resolve(Example, layers)
    return str(caught.value)


def test_tables_merge_deeply_and_lists_replace():
    base = {"a": {"b": 1, "c": [1, 2]}, "kept": {"d": 1}}
    merged = deep_merge(base, {"a": {"c": [3]}, "e": None})
    assert merged == {"a": {"b": 1, "c": [3]}, "kept": {"d": 1}, "e": None}
    merged["kept"]["d"] = merged["a"]["b"] = 9
    assert base == {"a": {"b": 1, "c": [1, 2]}, "kept": {"d": 1}}


def test_set_takes_json_or_a_bare_word():
    layer = set_layer(["a.b=1", "a.c=[true, null]", "a.b = 2", 'd="3"', "map=ice cave", "url=x?y=z"])
    assert layer.values == {"a": {"b": 2, "c": [True, None]}, "d": "3", "map": "ice cave", "url": "x?y=z"}


@pytest.mark.parametrize("assignment", ["a", "=1", "a..b=1", "a=[1,", "a=NaN", "a=1e999"])
def test_a_malformed_set_is_refused(assignment):
    with pytest.raises(ConfigError, match=r"^--set"):
        set_layer([assignment])


def test_the_server_table_is_kept_apart(tmp_path):
    (path := tmp_path / "a.toml").write_text("version = 1\nmaxPlayers = 4\n[server]\nport = 80\n")
    assignments = ["maxPlayers=4", "server.port=80"]
    assert file_layer(path).values == set_layer(assignments).values == {"maxPlayers": 4}
    assert file_layer(path, "server").values == set_layer(assignments, "server").values == {"port": 80}


def test_a_file_from_a_later_release_is_refused(tmp_path):
    (path := tmp_path / "a.toml").write_text("version = 2")
    with pytest.raises(ConfigError, match="version is 2, but this release reads version 1"):
        file_layer(path)
    path.write_text('version = "1"')
    with pytest.raises(ConfigError, match="version must be a number, not '1'"):
        file_layer(path)


def test_a_map_path_is_relative_to_its_file(tmp_path, monkeypatch):
    (tmp_path / "conf").mkdir()
    (tmp_path / "conf" / "a.toml").write_text('maps = { dune = "maps/dune.tmx", inline = { step = 8 } }')
    monkeypatch.chdir(tmp_path)
    maps = file_layer("conf/a.toml").values["maps"]
    assert maps == {"dune": str(tmp_path / "conf/maps/dune.tmx"), "inline": {"step": 8}}


def test_python_values_become_json_data():
    resolved = resolve(Example, [Layer("game", {"free": {1: (2.5, Path("a"))}})])
    assert resolved.free == {"1": [2.5, "a"]}


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"limits": {"maxRoom": 2}}, "limits.maxRoom is not a known key; the nearest is limits.maxRooms"),
        ({"limits": {"max_rooms": 2}}, "limits.max_rooms is not a known key; the nearest is limits.maxRooms"),
        ({"maxRooms": 2}, "maxRooms is not a known key; the nearest is limits.maxRooms"),
        ({"limits": {"maxRooms": "2"}}, 'limits.maxRooms must be a whole number, not "2"'),
        ({"limits": {"maxRooms": True}}, "limits.maxRooms must be a whole number, not true"),
        ({"limits": 2}, "limits must be a table, not 2"),
        ({"names": ["a", 1]}, "names[1] must be text, not 1"),
        (
            {"free": {"a": [{1}]}},
            "free.a[0] must be text, a number, true, false, a list or a table, not {1}",
        ),
    ],
)
def test_a_mistake_names_its_layer_and_its_path(values, message):
    layers = Layer("game", {"limits": {"maxRooms": 3}}), Layer("a.toml", values), Layer("--set", {"free": {}})
    assert problem(*layers) == f"a.toml: {message}"


def test_a_table_that_holds_itself_is_refused():
    free = {}
    free["again"] = free
    assert "nested more than 64 deep" in problem(Layer("game", {"free": free}))

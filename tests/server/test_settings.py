"""The `[server]` table, from each of its sources."""

import re
from pathlib import Path

import pytest

from vimp_host.cli.serve import port_number, read_settings
from vimp_host.errors import UserError
from vimp_host.server.settings import Limits, ServerSettings


def test_flags_go_over_the_environment_which_goes_over_the_file(tmp_path, monkeypatch):
    file = tmp_path / "server.toml"
    file.write_text(
        '[server]\nport = 1\nhost = "::"\nlatency = 1\n[server.limits]\nrooms = 7\nhandshakes = 7'
    )
    environment = {
        "VIMP_PORT": "2",
        "VIMP_LATENCY": "2",
        "VIMP_LIMITS_ROOMS": "8",
        "VIMP_ADMIN_TOKEN": "12345",
        "VIMP_TRUSTED_PROXIES": "10.0.0.0/8, ::1",
        "VIMP_LOBBY_ROOMS_PER_MINUTE": "4",
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    settings = read_settings(file, ["server.jitter=5", "maxPlayers=2"], {"port": 3, "host": None})
    assert (settings.host, settings.latency, settings.port, settings.jitter) == ("::", 2, 3, 5)
    assert (settings.limits.rooms, settings.limits.handshakes, settings.lobby.rooms_per_minute) == (8, 7, 4)
    assert (settings.admin_token, settings.trusted_proxies) == ("12345", ["10.0.0.0/8", "::1"])
    assert "12345" not in repr(settings)


def test_a_platforms_port_is_used_unless_the_operator_names_one(tmp_path, monkeypatch):
    (file := tmp_path / "server.toml").write_text("[server]\nport = 1")
    monkeypatch.setenv("PORT", "8080")
    assert [read_settings(config, [], {}).port for config in (None, file)] == [8080, 1]
    assert read_settings(None, [], {"port": 0}).port == 0
    monkeypatch.setenv("VIMP_PORT", "2")
    assert read_settings(None, [], {}).port == 2


@pytest.mark.parametrize("protocol", ["tcp", "udp", "sctp"])
def test_what_kubernetes_sets_for_a_service_of_any_name_is_ignored(monkeypatch, protocol):
    link, each_port = f"{protocol}://10.0.0.1:80", f"PORT_80_{protocol.upper()}"
    variables = {"SERVICE_HOST": "10.0.0.1", "SERVICE_PORT": "80", "SERVICE_PORT_HTTP": "80", "PORT": link}
    variables |= {each_port: link, f"{each_port}_PROTO": protocol, f"{each_port}_PORT": "80"}
    variables |= {f"{each_port}_ADDR": "10.0.0.1"}
    for service in "VIMP", "VIMP_HOST", "VIMP_LOBBY", "VIMP_LIMITS", "VIMP_DATABASE":
        for name, value in variables.items():
            monkeypatch.setenv(f"{service}_{name}", value)
    monkeypatch.setenv("PORT", "8080")
    assert read_settings(None, [], {}) == ServerSettings(port=8080)


def test_a_login_services_audience_may_be_all_digits(monkeypatch):
    for name, value in {"JWKS_URL": "https://login.test", "JWT_ISSUER": "7", "JWT_AUDIENCE": "123"}.items():
        monkeypatch.setenv(f"VIMP_LOBBY_{name}", value)
    lobby = read_settings(None, [], {}).lobby
    assert (lobby.jwt_issuer, lobby.jwt_audience) == ("7", "123")


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("VIMP_PORT", "eighty", "VIMP_PORT: port"),
        ("PORT", "70000", "^PORT: port"),
        ("VIMP_LIMITS_ROOMS", "500", "VIMP_LIMITS_ROOMS: limits.rooms .*120"),
        ("VIMP_TRUSTED_PROXIES", "nginx", "'nginx'.*10.0.0.0/8"),
        ("VIMP_ALLOWED_ORIGINS", "example.com", "'example.com'.*https://example.com"),
        ("VIMP_PATH_PREFIX", "/a/../b", "plain path"),
        ("VIMP_PUBLIC_URL", "example.com", "publicUrl .*https://"),
        ("VIMP_TLS_KEY", "key.pem", "tlsKey needs tlsCert"),
        ("VIMP_ADMIN_TOKEN", "two words", "adminToken must be printable ASCII with no spaces$"),
    ],
)
def test_a_wrong_value_is_refused_with_its_source(monkeypatch, variable, value, message):
    monkeypatch.setenv(variable, value)
    with pytest.raises(UserError, match=message):
        read_settings(None, [], {})


def test_the_operations_page_has_every_setting_and_every_limit_with_its_default():
    page = (Path(__file__).parents[2] / "docs" / "operations.md").read_text(encoding="utf-8")
    assert [
        field.alias for field in ServerSettings.model_fields.values() if f"`{field.alias}`" not in page
    ] == []
    for key, default in Limits().model_dump(by_alias=True).items():
        assert re.search(rf"\| `{key}` \| {default} \|", page), key


def test_a_whole_number_may_be_written_with_a_point(monkeypatch):
    monkeypatch.setenv("PORT", "4210.0")
    settings = read_settings(None, ["server.limits.rooms=7.0"], {})
    assert repr((settings.port, settings.limits.rooms, port_number("4210.0"))) == "(4210, 7, 4210)"
    with pytest.raises(UserError, match=r"port must be a whole number, not 4210\.5"):
        read_settings(None, ["server.port=4210.5"], {})

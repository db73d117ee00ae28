import pytest

from vimp_host.settings.files import ConfigError, read_table, read_text

TEXTS = {"toml": 'name = "Zoë"\n[timers]\nvote = 5\n', "json": '{"name": "Zoë",\n"timers": {"vote": 5}}\n'}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, kind, encoding):
    for name, newline in (
        (f"my game.{kind}", "\n"),
        (f"GAME.{kind.upper()}", "\r\n"),
        (f"game.{kind}.txt", "\r"),
    ):
        (tmp_path / name).write_bytes(TEXTS[kind].replace("\n", newline).encode(encoding))
        assert read_table(tmp_path / name) == {"name": "Zoë", "timers": {"vote": 5}}


@pytest.mark.parametrize("text", ["", "a", "ab", "\n", "aЖ"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_short_file_reads_too(tmp_path, text, encoding):
    (path := tmp_path / "a").write_bytes(text.encode(encoding))
    assert read_text(path, 100) == text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.toml", b"a = 1\nb = ", "a.toml is not valid TOML"),
        ("a.json", b'{\n"a": 1,}', "a.json is not valid JSON: .* line 2"),
        ("a.json", b'{"a": 1, "a": 2}', "'a' appears twice"),
        ("a.json", b"[1]", "must hold one JSON object"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.toml", b"a = " + b"[" * 100_000, "nested too deeply"),
        ("a.toml", '\na = "Zoë"'.encode("cp1252"), "line 2 is not UTF-8 text; save it as UTF-8"),
        ("a.toml", b"\xef\xbb\xbf\n\xeb", "line 2 is not UTF-8 text"),
        ("a.toml", "a = 1".encode("utf-16")[:-1], "line 1 is not UTF-16"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ConfigError, match=message):
        read_table(tmp_path / name)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path in tmp_path / "absent.toml", tmp_path:
        with pytest.raises(ConfigError, match=f"cannot read .*{path.name}: "):
            read_table(path)


def test_a_file_past_the_limit_is_refused(tmp_path):
    (path := tmp_path / "a").write_text("12345")
    assert read_text(path, 5) == "12345"
    with pytest.raises(ConfigError, match="larger than the limit of 4 bytes"):
        read_text(path, 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('// mine\n{"a": 1}', "no comments; remove the one at line 1 column 1"),
        ('{"a": "//",\n /* b */ "b": 1}', "no comments; remove the one at line 2 column 2"),
        ('{"a": 1 # one\n}', "no comments"),
        ('{"a": 1,\n}', "no trailing comma; remove the one at line 1 column 8"),
        ('{"a": [1, 2, ]}', "no trailing comma; remove the one at line 1 column 12"),
        ("{'a': 1}", "no single quotes"),
        ('{"a": True}', "writes true, false and null"),
    ],
)
def test_what_other_languages_allow_and_json_does_not_is_named(tmp_path, text, cause):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(ConfigError, match=f"a.json is not valid JSON: .*{cause}"):
        read_table(tmp_path / "a.json")

import json
import struct

import pytest

from tests.world.samples import bridge, flat, png
from vimp_host.errors import UserError
from vimp_host.world.files import load_map
from vimp_host.world.maps.images import image_size


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_map_reads_the_same_however_it_was_saved(tmp_path, encoding):
    data = {**bridge(), "game": {"title": "Forêt 🌲"}}
    path = tmp_path / "ma forêt.JSON"
    path.write_text(json.dumps(data, indent=1, ensure_ascii=False), encoding=encoding, newline="\r\n")
    assert load_map(path) == (data, {}, [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ('{"step": 1,\nx}', "line 2"),
        ("[]", "one JSON object"),
        ('{"step": NaN}', "NaN is not a finite number"),
        ('{"step": 1e999}', "1e999 is not a finite number"),
        ('{"step": 1, "step": 2}', "'step' appears twice"),
        ('{"game": "\\ud800"}', "surrogates"),
        ('{"game": ' + "[" * 100 + "]" * 100 + "}", "nested more than"),
        ("[" * 100_000, "nested more than"),
        ('{"map": [' + f"{[0] * 1025}," * 1024 + "[0]]", "1,049,601 tiles is too large"),
        ("<html></html>", "not a Tiled file"),
        ('<tileset name="x"/>', "is a Tiled tileset, not a map"),
        ('{"type": "world", "maps": []}', "is a Tiled world, not a map"),
        ('{"folders": ["."]}', "is a Tiled project, not a map"),
        ('{"__header__": {"app": "LDtk"}, "levels": []}', "LDtk project.*export it for Tiled"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_is_no_map_is_refused_by_name(tmp_path, text, message):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(UserError, match=f"bad.json.*{message}"):
        load_map(tmp_path / "bad.json")


def test_an_oversize_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("vimp_host.world.files.MAX_FILE_BYTES", 20)
    (tmp_path / "big.json").write_text(json.dumps(bridge()))
    with pytest.raises(UserError, match="larger than the limit"):
        load_map(tmp_path / "big.json")


def test_only_real_images_that_the_map_names_are_offered(tmp_path):
    folder = tmp_path / "maps"
    (folder / "img").mkdir(parents=True)
    for name in ("maps/sheet.png", "maps/img/crate.PNG", "maps/unnamed.png", "maps/page.html", "outside.png"):
        (tmp_path / name).write_bytes(png(1, 1))
    (folder / "notes.png").write_text("private")
    refused = [
        "notes.png",
        "page.html",
        "../outside.png",
        str(tmp_path / "outside.png"),
        "gone.png",
        "a\0.png",
    ]
    crates = [{"img": name} for name in ["crate.PNG", *refused]]
    (folder / "map.json").write_text(
        json.dumps(flat(".", spriteSheet={"img": "sheet.png"}, physicsDynamic=crates))
    )
    loaded = load_map(folder / "map.json")
    assert loaded.images == {"sheet.png": folder / "sheet.png", "crate.PNG": folder / "img" / "crate.PNG"}
    assert len(loaded.warnings) == len(refused)
    assert all(repr(name) in warning for name, warning in zip(refused, loaded.warnings, strict=True))


@pytest.mark.parametrize(
    ("content", "size"),
    [
        (png(3, 2), (3, 2)),
        (b"GIF89a" + struct.pack("<HH", 3, 2), (3, 2)),
        (b"BM" + bytes(16) + struct.pack("<ii", 3, -2), (3, 2)),
        (b"\xff\xd8\xff\xe0\x00\x04ab\xff\xc0" + struct.pack(">HBHH", 11, 8, 2, 3), (3, 2)),
        (b"\xff\xd8\xff", None),
    ],
    ids=["png", "gif", "bmp", "jpeg", "cut short"],
)
def test_an_image_states_its_size(content, size):
    assert image_size(content) == size

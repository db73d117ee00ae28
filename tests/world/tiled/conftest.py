import json

import pytest

from tests.world.samples import png
from vimp_host.world.files import load_map

TILESET = '<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="tiles.png"/>{}</tileset>'


@pytest.fixture
def tmx(tmp_path):
    """Loads a TMX map with the given content. By default it is 3 x 2, with a tileset 4 tiles wide."""
    (tmp_path / "tiles.png").write_bytes(png(64, 32))

    def load(body, tiles="", tileset=TILESET, prolog="", encoding="utf-8", **attributes):
        given = {"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16}
        head = " ".join(f'{key}="{value}"' for key, value in (given | attributes).items())
        content = f"{prolog}<map {head}>\n{tileset.format(tiles)}\n{body}</map>"
        text = f'<?xml version="1.0" encoding="UTF-8"?>\n{content}'
        (tmp_path / "ma carte é.TMX").write_text(text, encoding=encoding, newline="\r\n")
        return load_map(tmp_path / "ma carte é.TMX")

    return load


@pytest.fixture
def tmj(tmp_path):
    """The same for Tiled's JSON."""
    (tmp_path / "tiles.png").write_bytes(png(64, 32))

    def load(*layers, solid=None, **keys):
        tileset = {"firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "tiles.png"}
        given = {
            "type": "map",
            "width": 3,
            "height": 2,
            "tilewidth": 16,
            "tileheight": 16,
            "tilesets": [tileset],
        }
        (tmp_path / "map.json").write_text(json.dumps({**given, "layers": layers, **keys}))
        return load_map(tmp_path / "map.json", solid)

    return load

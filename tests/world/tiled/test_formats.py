import base64
import gzip
import json
import struct
import sys
import tracemalloc
import zlib

import pytest

from tests.world.samples import png
from vimp_host.world.terrain import MapError, Terrain
from vimp_host.world.tiled.formats.cells import read_layer
from vimp_host.world.tiled.formats.model import TiledLayer

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

GIDS = [1, 0, 6, 0, 2, 0x8000_0002]
RAW = struct.pack("<6I", *GIDS)
CSV = '<data encoding="csv">\n1,0,6,\n0,2,2147483650\n</data>'


def packed(content, compression=""):
    text = base64.b64encode(content).decode()
    return f'<data encoding="base64" compression="{compression}">\n {text}\n</data>'


def layer(data=CSV, name="Walls", size='width="3" height="2"'):
    return f'<layer name="{name}" {size}>{data}</layer>'


def chunk(x, y, csv):
    return f'<chunk x="{x}" y="{y}" width="2" height="2">{csv}</chunk>'


def drawn(loaded, row, column, number=0):
    art = loaded.data["art"]
    return art["tiles"][art["layers"][number]["map"][row][column]]


@pytest.mark.parametrize(
    "data",
    [
        packed(RAW),
        packed(zlib.compress(RAW), "zlib"),
        packed(gzip.compress(RAW), "gzip"),
        packed(zstd.compress(RAW), "zstd"),
        "<data>\n" + "\n".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS) + "\n</data>",
    ],
    ids=["base64", "zlib", "gzip", "zstd", "elements"],
)
def test_every_layer_format_reads_like_csv(tmx, data):
    assert tmx(layer(data)) == tmx(layer())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_every_text_encoding_reads_alike(tmx, encoding):
    doctype = '<!DOCTYPE map SYSTEM "map.dtd">'
    assert tmx(layer(), encoding=encoding, prolog=doctype) == tmx(layer())


def test_json_reads_like_xml(tmx, tmj):
    walls = {"type": "tilelayer", "name": "Walls", "width": 3, "height": 2}
    zipped = {
        "encoding": "base64",
        "compression": "zlib",
        "data": base64.b64encode(zlib.compress(RAW)).decode(),
    }
    assert tmj(walls | {"data": GIDS}) == tmj(walls | zipped) == tmx(layer())


def test_flips_change_the_picture_and_not_the_walls(tmx):
    loaded = tmx(
        layer(f'<data encoding="csv">2,{2 + 2**31},{2 + 2**30},{2 + 2**29},{2 + 7 * 2**29},2</data>')
    )
    tiles = [drawn(loaded, *divmod(cell, 3)) for cell in range(5)]
    assert [tile["flip"] for tile in tiles] == [0, 4, 2, 1, 7]
    assert all(tile["frame"] == [16, 0, 16, 16] for tile in tiles)
    assert Terrain(loaded.data).walls == (((0, 0, 48, 32),),)


@pytest.mark.parametrize("name", ["set.tsx", "set.tsj"])
def test_an_external_tileset_has_margins_spacing_and_an_image_of_its_own(tmx, tmp_path, name):
    (tmp_path / "sets").mkdir()
    (tmp_path / "sets" / "sheet.png").write_bytes(png(2 + 3 * 17, 60))
    sizes = {"tilewidth": 16, "tileheight": 24, "margin": 2, "spacing": 1}
    attributes = " ".join(f'{key}="{value}"' for key, value in sizes.items())
    (tmp_path / "sets" / "set.tsx").write_text(f'<tileset {attributes}><image source="sheet.png"/></tileset>')
    (tmp_path / "sets" / "set.tsj").write_text(json.dumps({**sizes, "image": "sheet.png"}))
    loaded = tmx(f'<tileset firstgid="2" source="sets/{name}"/>' + layer())
    tile = drawn(loaded, 0, 2)
    assert (tile["frame"], tile["box"]) == ([19, 27, 16, 24], [0, -8, 16, 24])
    assert loaded.images[tile["img"]] == tmp_path / "sets" / "sheet.png"
    assert loaded.images[drawn(loaded, 0, 0)["img"]] == tmp_path / "tiles.png"


def test_a_collection_offers_only_the_images_in_use(tmx, tmp_path):
    for name in ("tree", "rock"):
        (tmp_path / f"{name}.png").write_bytes(png(20, 40))
    tiles = '<tile id="0"><image source="rock.png"/></tile><tile id="7"><image source="tree.png"/></tile>'
    loaded = tmx(
        layer('<data encoding="csv">8,0,0,0,0,0</data>'), tileset=f'<tileset firstgid="1">{tiles}</tileset>'
    )
    assert drawn(loaded, 0, 0)["box"] == [0, -24, 20, 40]
    assert list(loaded.images.values()) == [tmp_path / "tree.png"]


def test_groups_hand_down_offset_opacity_and_visibility(tmx):
    inner = f'<group opacity="0.5" offsety="4">{layer(name="Grass")}</group>'
    body = f'<group opacity="0.5" offsetx="3">{inner}</group>'
    picture = '<imagelayer offsetx="5"><image source="tiles.png"/></imagelayer>'
    grass, backdrop = tmx(f'{body}<group visible="0">{layer()}</group>{picture}').data["art"]["layers"]
    assert (grass["opacity"], grass["offset"]) == (0.25, [3, 4])
    assert backdrop["sprites"][0][1:] == [5, 0, 64, 32, 0]


def test_an_infinite_map_is_cut_to_what_is_painted(tmx):
    chunks = f'<data encoding="csv">{chunk(-2, -2, "0,0,0,1")}{chunk(2, 0, "1,0,0,0")}</data>'
    spawns = '<objectgroup name="Spawns"><object x="8" y="8"/></objectgroup>'
    terrain = Terrain(tmx(layer(chunks) + layer("<data/>", "Empty") + spawns, infinite=1).data)
    assert (terrain.columns, terrain.rows) == (4, 2)
    assert terrain.walls == (((0, 0, 16, 16), (48, 16, 16, 16)),)
    assert terrain.spawns["players"][0][:2] == (24, 24)


def test_oblong_tiles_are_stretched_to_squares(tmx):
    loaded = tmx(layer() + '<objectgroup name="Spawns"><object x="8" y="12"/></objectgroup>', tileheight=8)
    assert loaded.data["respawns"]["players"][0][:2] == [8, 24]
    assert drawn(loaded, 0, 0)["box"] == [0, -16, 16, 32]


@pytest.mark.parametrize(("content", "cause"), [(None, "was not found"), (b"private", "is not a PNG")])
def test_without_its_image_a_map_has_plain_colours_and_visible_walls(tmx, tmp_path, content, cause):
    (tmp_path / "tiles.png").unlink()
    if content:
        (tmp_path / "tiles.png").write_bytes(content)
    loaded = tmx(layer())
    assert loaded.images == {}
    assert f"image 'tiles.png': {cause}" in loaded.warnings[0]
    assert "img" not in drawn(loaded, 0, 0)
    assert (
        len({drawn(loaded, 0, 0)["color"], drawn(loaded, 0, 2)["color"], drawn(loaded, 0, 0, 1)["color"]})
        == 3
    )


def test_an_animated_tile_lists_its_frames_flipped_like_itself(tmx):
    frames = (
        '<frame tileid="1" duration="80"/><frame tileid="3" duration="0"/><frame tileid="4" duration="20"/>'
    )
    loaded = tmx(layer(), f'<tile id="1"><animation>{frames}</animation></tile>')
    shown = [(loaded.data["art"]["tiles"][index], time) for index, time in drawn(loaded, 1, 2)["animation"]]
    assert [(tile["frame"][:2], tile["flip"], "animation" in tile, time) for tile, time in shown] == [
        ([16, 0], 4, False, 80),
        ([0, 16], 4, False, 20),
    ]


def test_a_transparent_colour_goes_with_tiles_and_pictures(tmx):
    image = '<image source="tiles.png" trans="FF00ff"/>'
    tileset = f'<tileset firstgid="1" tilewidth="16" tileheight="16">{image}</tileset>'
    loaded = tmx(f"{layer()}<imagelayer>{image}</imagelayer>", tileset=tileset)
    assert {tile["transparent"] for tile in loaded.data["art"]["tiles"][1:]} == {"#ff00ff"}


def test_a_list_property_is_a_list_in_both_formats(tmx, tmj):
    items = (
        '<item type="int" value="3"/><item value="gold"/>'
        '<item type="list"><item type="bool" value="true"/></item>'
        '<item type="class"><properties><property name="none" type="list"/></properties></item>'
    )
    entries = [
        {"type": "int", "value": 3},
        {"type": "string", "value": "gold"},
        {"type": "list", "value": [{"type": "bool", "value": True}]},
        {"type": "class", "value": {"none": []}},
    ]
    from_xml = tmx(f'<properties><property name="loot" type="list">{items}</property></properties>')
    from_json = tmj(properties=[{"name": "loot", "type": "list", "value": entries}])
    assert from_xml.data["game"] == from_json.data["game"] == {"loot": [3, "gold", [True], {"none": []}]}


FAR_APART = f'<data encoding="csv">{chunk(0, 0, "1,0,0,0")}{chunk(10**9, 0, "1,0,0,0")}</data>'
REFUSALS = {
    "orientation is 'isometric'": ("", {"orientation": "isometric"}),
    "tileset .*gone.tsx was not found": ('<tileset firstgid="9" source="gone.tsx"/>', {}),
    "template .*gone.tx was not found": ('<objectgroup><object template="gone.tx"/></objectgroup>', {}),
    "tile 1 is in none of the map's tilesets": (layer(), {"tileset": ""}),
    "lzma compression is not supported": (layer(packed(RAW, "lzma")), {}),
    "its zstd data is damaged": (layer(packed(RAW, "zstd")), {}),
    "layer 'Walls': its zlib data is damaged": (layer(packed(RAW, "zlib")), {}),
    "fewer tiles than its size of 3 x 2": (layer(packed(RAW[:-2])), {}),
    "not a tile id": (layer('<data encoding="csv">1,2,3,4,5,-6</data>'), {}),
    "tilewidth: Input should be a valid integer": ("", {"tilewidth": "wide"}),
    "not valid XML: mismatched tag": ("<layer>", {}),
    "entity declarations are not allowed": ("", {"prolog": '<!DOCTYPE map [<!ENTITY a "b">]>'}),
    "inside each other": ("<group>" * 100 + "</group>" * 100, {}),
    "100000 x 2 tiles is too large": ("", {"width": 100_000}),
    "painted area of 1000000001 x 1": (layer(FAR_APART), {"infinite": 1}),
    "tiles in all its layers": (layer("", size='width="1024" height="1024"') * 17, {}),
    "has 257 layers": (layer() * 257, {}),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_the_file_and_the_cause(tmx, message):
    body, options = REFUSALS[message]
    with pytest.raises(MapError, match=f"ma carte é.TMX.*{message}"):
        tmx(body, **options)


@pytest.mark.parametrize("codec", [zlib, zstd], ids=["zlib", "zstd"])
def test_a_compression_bomb_is_refused_without_being_expanded(codec):
    name = codec.__name__.rpartition(".")[2]
    data = base64.b64encode(codec.compress(bytes(20_000_000), 1)).decode()
    bomb = TiledLayer(type="tilelayer", width=3, height=2, encoding="base64", compression=name, data=data)
    tracemalloc.start()
    try:
        with pytest.raises(MapError, match="more tiles than its size"):
            read_layer(bomb, infinite=False)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()

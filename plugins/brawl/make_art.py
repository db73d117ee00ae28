"""Draws the images and island.json. Run `python plugins/brawl/make_art.py` after changing a drawing."""

import json
import math
import struct
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
Point = tuple[float, float]
ISLAND = """
    ..........(==)....(==)..........
    ................................
    ........*..,...,.,....*,........
    ........[##############]........
    ........<%%%%%%%%%%%%%%>........
    ..........''<%%%%%%>''..........
    ..............''''..............
"""
TILES = ".[#]<%>(=)*,'"
INK, CREAM, GLOVE = "1d1630", "fff3dc", "e8384f"
FUR, DIM_FUR, FAR_FUR = "ffffff", "d2cde0", "a39cb8"  # The page tints these with the player's colour.
DITHER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) / 16


def rgba(color: str) -> list[int]:
    return list(bytes.fromhex(color.ljust(8, "f")))


class Picture:
    """Shapes are masks over `x` and `y`, which count from `origin` and may be turned about it."""

    def __init__(self, width: int, height: int, origin: Point = (0, 0), turn: float = 0) -> None:
        self.pixels: Pixels = np.zeros((height, width, 4), np.uint8)
        y, x = np.mgrid[:height, :width] + 0.5
        x, y = x - origin[0], y - origin[1]
        self.x, self.y = x * math.cos(turn) + y * math.sin(turn), y * math.cos(turn) - x * math.sin(turn)

    def oval(self, x: float, y: float, across: float, down: float = 0) -> Mask:
        return np.asarray(np.hypot((self.x - x) / across, (self.y - y) / (down or across)) <= 1)

    def box(self, left: float, top: float, right: float, bottom: float) -> Mask:
        return np.asarray((self.x > left) & (self.x < right) & (self.y > top) & (self.y < bottom))

    def stroke(self, start: Point, end: Point, radius: float, tip: float = 0) -> Mask:
        steps = np.linspace((*start, radius), (*end, tip or radius), 16)
        return np.asarray(np.any([self.oval(*step) for step in steps], axis=0))

    def paint(self, mask: Mask, color: str, shade: str = "", outline: str = "") -> None:
        if outline:
            around = [np.roll(mask, step, axis) for step in (-1, 1) for axis in (0, 1)]
            self.pixels[np.any(around, axis=0)] = rgba(outline)
        self.pixels[mask] = rgba(shade or color)
        self.pixels[mask & np.roll(mask, (-1, -1), (0, 1))] = rgba(color)


class Pose(NamedTuple):
    """Places are in pixels from the cat's middle. Of each pair, the far limb comes first."""

    hands: tuple[Point, Point] = ((11, -2), (5, 2))
    feet: tuple[Point, Point] = ((4, 12), (-4, 12))
    lean: float = 0
    crouch: float = 0
    fist: float = 3
    turn: float = 0
    is_hurt: bool = False
    swish: Point | None = None  # Where the near fist has come from.


def running(phase: float) -> Pose:
    cos, sin = math.cos(phase), math.sin(phase)
    feet = (7 * cos, 12 - 4 * max(0, -sin)), (-7 * cos, 12 - 4 * max(0, sin))
    return Pose(((7 - 4 * cos, 0), (2 + 6 * cos, 2)), feet, lean=2, crouch=-round(cos**2))


WIDE, TUCKED = ((6, 12), (-7, 12)), ((5, 7), (-1, 8))
POSES = [
    Pose(((10, -2), (-1, 1)), lean=-1),
    Pose(((3, 1), (18, -1)), WIDE, lean=3, fist=4, swish=(4, -1)),
    Pose(((5, 1), (14, 0)), WIDE, lean=2),
    Pose(((8, 1), (-11, 2)), WIDE, lean=-2, crouch=2, fist=4),
    Pose(((8, 1), (-12, 1)), WIDE, lean=-3, crouch=2, fist=5),
    Pose(((-6, 2), (17, 0)), ((-3, 11), (-11, 9)), lean=4, crouch=1, fist=5.6, swish=(-22, 1)),
    Pose(((-6, 3), (11, -19)), ((4, 8), (-2, 13)), lean=-1, fist=5, swish=(14, 10)),
    Pose(((-6, 3), (10, -13)), ((4, 9), (-2, 13)), lean=-1),
    Pose(((10, -5), (8, 3)), ((9, 9), (3, 12)), lean=-3, turn=-0.3, is_hurt=True),
    Pose(((11, -1), (6, 5)), ((10, 7), (5, 12)), lean=-3, turn=-0.5, is_hurt=True),
    Pose(),
    Pose(((11, -1), (5, 3)), crouch=1),
    *(running(step * math.tau / 6) for step in range(6)),
    Pose(((11, -7), (-6, 3)), ((5, 8), (-3, 13))),
    Pose(((11, -6), (-9, -3)), ((6, 12), (-5, 10))),
    *(Pose(((8, 3), (4, 5)), TUCKED, lean=1, crouch=3, turn=step * math.tau / 5) for step in range(1, 5)),
]


def cat(pose: Pose) -> Pixels:
    it = Picture(48, 48, (24, 29), pose.turn)
    (far_hand, hand), (far_foot, foot) = pose.hands, pose.feet
    x, y = pose.lean + 1, pose.crouch - 8
    chest, hip = (pose.lean / 2, pose.crouch), (0, 6)
    if pose.swish:
        it.paint(it.stroke(pose.swish, hand, 0.5, pose.fist + 1.5), "ffe9a8c0")
    tail = it.stroke((-3, 6), (-9, 4), 1.3) | it.stroke((-9, 4), (-11 - pose.crouch, -2), 1.3, 1.7)
    it.paint(tail | it.stroke(chest, far_hand, 1.6) | it.stroke(hip, far_foot, 2), FAR_FUR, outline=INK)
    it.paint(it.oval(far_foot[0] + 1, far_foot[1], 3, 1.8), "d9c4ae", outline=INK)
    it.paint(it.stroke(chest, (0, 4), 4.6) | it.stroke((-1, 6), foot, 2.2), FUR, DIM_FUR, INK)
    it.paint(it.oval(chest[0] + 2, 3, 2.2, 3), CREAM)
    it.paint(it.oval(foot[0] + 1, foot[1], 3, 1.8), CREAM, outline=INK)
    ears = [((x + 4.5 * side, y - 3), (x + 6 * side, y - 9.5)) for side in (-1, 1)]
    head = it.oval(x, y, 8, 6.5) | it.stroke(*ears[0], 3.2, 0.7) | it.stroke(*ears[1], 3.2, 0.7)
    it.paint(head, FUR, DIM_FUR, INK)
    for side in -1, 1:
        it.paint(it.stroke((x + 5 * side, y - 5.5), (x + 5.5 * side, y - 7.5), 1.1, 0.6), "ff9db4")
    it.paint(it.oval(x + 3, y + 3, 4, 2.4), CREAM)
    it.paint(it.box(x + 2, y + 1, x + 4, y + 2), "d9486e")
    for eye in x - 1, x + 5:
        shut, wide = it.box(eye - 1, y - 1, eye + 2, y), it.box(eye - 1, y - 3, eye + 1, y + 1)
        it.paint(shut if pose.is_hurt else wide, INK)
        it.paint(it.box(eye - 1, y - 3, eye, y - 2) & (not pose.is_hurt), CREAM)
    it.paint(it.box(x + 2, y + 3, x + 4, y + 4 + pose.is_hurt), INK)
    it.paint(it.oval(*far_hand, 2.8), "bd2a48", "8c1f3f", INK)
    it.paint(it.stroke((chest[0] - 1, chest[1] + 1), hand, 1.6), FUR, DIM_FUR, INK)
    it.paint(it.oval(*hand, pose.fist), GLOVE, "a82244", INK)
    it.paint(it.oval(hand[0], hand[1] - pose.fist / 2, 1.2, 0.8), "ffb3b8")
    return it.pixels


def burst(frame: int) -> Pixels:
    it = Picture(32, 32, (16, 16))
    far, spikes = np.hypot(it.x, it.y), np.abs(np.cos(4 * np.arctan2(it.y, it.x))) ** 3
    edge, hole = (5 + 6 * spikes) * (0.9, 1.3, 1.4, 1.45)[frame], (0, 0, 7, 12)[frame]
    it.paint((far < edge) & (far >= hole), "ffb340")
    it.paint((far < 0.7 * edge) & (far >= hole), "fffbe8")
    return it.pixels


def lift(frame: int) -> Pixels:
    it = Picture(48, 16)
    for x in 10, 38:
        it.paint(it.stroke((x, 9), (x, 13 + 2 * frame), 2.4, 0.6), "d8fbff", "5ee0ff")
        it.paint(it.box(x - 3, 5, x + 3, 8), "6c7399", outline=INK)
    it.paint(it.box(1, 1, 47, 5), "dfe6f5", "8f9abf", INK)
    it.paint(it.box(2, 2, 46, 4) & ((it.x + it.y) % 6 < 3), "ffc247")
    return it.pixels


def tile(symbol: str) -> Pixels:
    it, grain = Picture(16, 16), np.random.default_rng(ord(symbol)).random((8, 8)).repeat(2, 0).repeat(2, 1)
    inside = {"[": it.x, "<": it.x, "(": it.x, "]": 16 - it.x, ">": 16 - it.x, ")": 16 - it.x}.get(symbol, 16)
    if symbol in "[#]<%>":
        rock = np.asarray(inside > (it.y / 16) ** 4 * 9 * (symbol in "<>"))
        it.paint(rock, "6b4444" if symbol in "[#]" else "472f40")
        it.paint(rock & (grain > 0.86), "8a5c50" if symbol in "[#]" else "5e3d47")
        it.paint(rock & ((grain < 0.1) | (inside < 1)), "2e2038")
    if symbol in "[#]":
        fringe = 5 + 1.6 * np.sin(it.x * math.tau / 8)
        for above, color in (fringe + 1.5, "2e2038"), (fringe, "3f9b5f"), (3, "6fcf6a"), (1, "c4f58a"):
            it.paint(it.y < above, color)
    elif symbol in "(=)":
        it.paint((it.y < 6) & (inside + 4 > it.y), INK)
        it.paint((it.y < 5) & (inside > 1) & (it.x % 8 > 1), "d99a5b")
        it.paint((it.y < 5) & (inside > 1) & ((it.y > 4) | (it.x % 8 < 1)), "96603f")
        it.paint((it.y < 1) & (inside > 1), "ffd699")
    elif symbol == "*":
        it.paint(it.oval(5, 14, 4.5, 5) | it.oval(10, 13, 5, 7), "2f7d5b")
        it.paint(it.oval(9, 10, 3) | it.oval(4, 12, 2), "4fae66")
    elif symbol == ",":
        for x, y, color in (3.5, 11.5, "ffd166"), (11.5, 12.5, "ff9db4"):
            it.paint(it.box(x - 0.5, y, x + 0.5, 16), "3f9b5f")
            it.paint(it.oval(x, y, 1.2), color)
    elif symbol == "'":
        it.paint(it.y < 11 - 2.2 * np.abs(it.x - 5), "2e2038")
        it.paint(it.y < 7 - 1.8 * np.abs(it.x - 12.5), "2e2038")
    return it.pixels


def sky() -> Pixels:
    it, random = Picture(512, 288), np.random.default_rng(4)
    bands = ["171a3d", "20214f", "2d2963", "413273", "5c3b7f", "7e4685", "a75584", "d06c7e", "ee9078"]
    depth = (it.y / 240) ** 1.3 * len(bands) + 0.5 * np.tile(DITHER, (72, 128))
    for index, color in enumerate(bands):
        it.paint(depth >= index, color)
    it.paint(random.random(it.x.shape) < 0.005 * (1 - it.y / 130), "c9c6f2")
    it.paint(it.oval(300, 52, 15) & ~it.oval(307, 47, 13), "f7e8c8")
    for base, color in (205, "8d4f86"), (230, "643f7c"):
        ridge = sum(wide / 5 * np.abs((it.x / wide + random.random()) % 2 - 1) for wide in (190, 83, 31, 13))
        it.paint(it.y > base + 25 - ridge, color)
    for base, color in (258, "9a6499"), (274, "c283a6"), (290, "e8a9b4"):
        for x in range(0, 530, 19):
            it.paint(
                it.oval(x, base + random.uniform(-5, 5), random.uniform(14, 26), 12) | (it.y > base), color
            )
    return it.pixels


def cover() -> Pixels:
    """For the lobby's card: a smash that has landed."""
    scene, tiles = sky()[150:222, 160:352].astype(float), [tile(symbol) for symbol in "[########]"]
    parts = [(np.hstack(tiles), 16, 58, ""), (tile("*"), 24, 42, ""), (burst(1), 88, 24, "")]
    for pixels, x, y, tint in (
        *parts,
        (cat(POSES[5]), 56, 15, "58b4ff"),
        (cat(POSES[9])[:, ::-1], 108, 6, "ffc247"),
    ):
        painted = np.where(fur_of(pixels), pixels * np.array(rgba(tint)) / 255, pixels)[: len(scene) - y]
        np.copyto(scene[y : y + len(pixels), x : x + pixels.shape[1]], painted, where=painted[..., 3:] > 0)
    return scene.astype(np.uint8).repeat(4, 0).repeat(4, 1) | np.array([0, 0, 0, 255], np.uint8)


def fur_of(cats: Pixels) -> Mask:
    return np.asarray(np.any([(cats == rgba(it)).all(2, keepdims=True) for it in (FUR, DIM_FUR, FAR_FUR)], 0))


def png(pixels: Pixels) -> bytes:
    height, width, _ = pixels.shape
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels), 9)
    chunks = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0), b"IDAT" + rows, b"IEND"
    framed = (struct.pack(">I", len(it) - 4) + it + struct.pack(">I", zlib.crc32(it)) for it in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def drawings() -> dict[str, Pixels]:
    cats = np.hstack([cat(pose) for pose in POSES])
    return {
        "fur": cats * fur_of(cats),
        "trim": cats * ~fur_of(cats),
        "burst": np.hstack([burst(frame) for frame in range(4)]),
        "lift": np.hstack([lift(frame) for frame in range(2)]),
        "tiles": np.hstack([tile(symbol) for symbol in TILES]),
        "sky": sky(),
    }


def island() -> dict[str, object]:
    rows = ["." * 32] * 8 + ISLAND.split() + ["." * 32] * 2
    return {
        "step": 32,
        "map": [[TILES.index(symbol) for symbol in row] for row in rows],
        "physicsStatic": [TILES.index(symbol) for symbol in "[#]<%>"],
        "oneWay": [TILES.index(symbol) for symbol in "(=)"],
        "respawns": {"players": [[x, 90, 0] for x in range(337, 700, 50)]},
        "spriteSheet": {"img": "tiles.png", "frames": [[16 * n, 0, 16, 16] for n in range(len(TILES))]},
        "backdrop": "sky.png",
    }


if __name__ == "__main__":
    (folder := Path(__file__).parent / "assets" / "img").mkdir(exist_ok=True)
    for name, pixels in drawings().items():
        (folder / f"{name}.png").write_bytes(png(pixels))
    (folder.parent / "cover.png").write_bytes(png(cover()))
    Path(__file__).with_name("island.json").write_text(json.dumps(island()).replace("], ", "],\n") + "\n")

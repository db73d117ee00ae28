"""Synthesises assets/sounds. Run `python plugins/snakes/make_sounds.py` after changing a recipe."""

import math
import struct
import wave
from collections.abc import Iterator
from pathlib import Path

RATE = 16_000
# Each note is its seconds, and the pitches that it glides between.
RECIPES = {
    "eat": [(0.08, 480, 900)],
    "crash": [(0.07, 420, 120), (0.3, 260, 45)],
    "frag": [(0.08, 660, 660), (0.08, 830, 830), (0.22, 990, 990)],
}


def note(seconds: float, start: float, end: float) -> Iterator[float]:
    count, phase = round(seconds * RATE), 0.0
    for index in range(count):
        share = index / count
        phase += math.tau * (start + (end - start) * share) / RATE
        yield math.tanh(2 * math.sin(phase)) * min(1, index / 50) * (1 - share) ** 2


def write_all(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, notes in RECIPES.items():
        samples = [round(30_000 * sample) for recipe in notes for sample in note(*recipe)]
        with wave.open(str(folder / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(struct.pack(f"<{len(samples)}h", *samples))


if __name__ == "__main__":
    write_all(Path(__file__).parent / "assets" / "sounds")

"""Synthesises assets/sounds. Run `python plugins/siege/make_sounds.py` after changing a recipe."""

import wave
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
Samples = NDArray[np.float64]


def note(seconds: float, start: float, end: float, grit: float = 0, attack: float = 0.002) -> Samples:
    """A buzz that slides between two pitches and dies away. `grit` roughens it towards noise."""
    times = np.arange(round(seconds * RATE)) / RATE
    pitch = np.geomspace(start, end, len(times)) * np.random.default_rng(1).normal(1, grit, len(times))
    buzz = np.tanh(2 * np.sin(2 * np.pi * np.cumsum(pitch) / RATE))
    return np.asarray(buzz * np.minimum(1, times / attack) * (1 - times / seconds) ** 2)


def recipes() -> dict[str, Samples]:
    """Each is as loud as it should play. Shots and hits come many times a second, so they are quiet."""
    horn = [note(t, f, f, attack=0.05) + note(t, 1.5 * f, 1.5 * f) for t, f in [(0.3, 147), (1.1, 220)]]
    return {
        "shot": 0.14 * note(0.09, 900, 240, grit=1),
        "hit": 0.2 * note(0.07, 320, 130, grit=4),
        "coin": 0.2 * np.concatenate([note(0.07, 988, 988), note(0.22, 1319, 1319)]),
        "thud": 0.35 * note(0.25, 140, 55, grit=9),
        "horn": 0.3 * np.concatenate(horn),
    }


if __name__ == "__main__":
    (folder := Path(__file__).parent / "assets" / "sounds").mkdir(exist_ok=True)
    for name, samples in recipes().items():
        with wave.open(str(folder / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((samples * 30_000).astype("<i2").tobytes())

"""Synthesises assets/sounds. Run `python plugins/brawl/make_sounds.py` after changing a recipe."""

import wave
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
Samples = NDArray[np.float64]


def fade(seconds: float, attack: float = 0.003) -> Samples:
    times = np.arange(round(seconds * RATE)) / RATE
    return np.asarray(np.minimum(1, times / attack) * (1 - times / seconds) ** 3)


def tone(seconds: float, start: float, end: float) -> Samples:
    return np.sin(2 * np.pi * np.cumsum(np.geomspace(start, end, round(seconds * RATE))) / RATE)


def noise(seconds: float, pitch: float) -> Samples:
    """A band round that pitch. Made from a spectrum, it loops without a click."""
    count = round(seconds * RATE)
    band = np.exp(-(np.log((np.fft.rfftfreq(count, 1 / RATE) + 1) / pitch) ** 2))
    samples = np.fft.irfft(np.fft.rfft(np.random.default_rng(1).normal(size=count)) * band, count)
    return np.asarray(samples / np.abs(samples).max())


def recipes() -> dict[str, Samples]:
    """Each is as loud as it should play."""
    return {
        "jump": 0.3 * np.tanh(2 * tone(0.18, 260, 780)) * fade(0.18),
        "swing": 1.1 * noise(0.2, 1500) * fade(0.2, attack=0.06),
        "hit": (2.5 * tone(0.25, 230, 50) + 4 * noise(0.25, 1400) * fade(0.25) ** 2) * fade(0.25),
        "knockout": (4 * noise(1.2, 220) + 1.5 * tone(1.2, 110, 30) + 0.4 * tone(1.2, 1800, 200)) * fade(1.2),
    }


if __name__ == "__main__":
    (folder := Path(__file__).parent / "assets" / "sounds").mkdir(exist_ok=True)
    for name, samples in recipes().items():
        with wave.open(str(folder / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((np.tanh(samples) * 30_000).astype("<i2").tobytes())

"""Synthesises assets/sounds. Run `python plugins/football/make_sounds.py` after changing a recipe."""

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
    horn = sum(np.tanh(4 * tone(1.8, pitch, pitch)) for pitch in (233, 294, 349))
    return {
        "engine": 0.07 * np.tanh(4 * tone(0.5, 70, 70)) + 0.15 * noise(0.5, 200) * (1 + tone(0.5, 34, 34)),
        "boost": 0.5 * noise(0.5, 900),
        "kick": (2 * tone(0.16, 260, 70) + 2 * noise(0.16, 1200) * fade(0.16) ** 3) * fade(0.16),
        "crash": (2.5 * noise(0.3, 700) + 0.4 * tone(0.3, 920, 870) + tone(0.3, 110, 60)) * fade(0.3),
        "whistle": 0.5 * tone(0.6, 2500, 2400) * (1 + 0.6 * tone(0.6, 36, 36)) * fade(0.6, attack=0.03),
        "goal": 0.3 * horn * fade(1.8, attack=0.02) + 3 * noise(1.8, 1000) * fade(1.8, attack=0.6),
    }


if __name__ == "__main__":
    (folder := Path(__file__).parent / "assets" / "sounds").mkdir(exist_ok=True)
    for name, samples in recipes().items():
        with wave.open(str(folder / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((np.tanh(samples) * 30_000).astype("<i2").tobytes())

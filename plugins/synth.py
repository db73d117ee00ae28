"""What the `make_sounds.py` of brawl and of football build their sounds from. No game imports it."""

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


def save(sounds: dict[str, Samples], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, samples in sounds.items():
        with wave.open(str(folder / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((np.tanh(samples) * 30_000).astype("<i2").tobytes())

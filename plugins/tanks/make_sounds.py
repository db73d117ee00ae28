"""Synthesises assets/sounds. Run `python plugins/tanks/make_sounds.py` after changing a recipe."""

import wave
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
Samples = NDArray[np.float64]


def times(seconds: float) -> Samples:
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def fade(seconds: float) -> Samples:
    """A sharp attack, then a decay to silence."""
    t = times(seconds)
    return np.asarray(np.minimum(1, t / 0.003) * np.exp(-4 * t / seconds) * (1 - t / seconds))


def sweep(seconds: float, start: float, end: float) -> Samples:
    pitch = np.geomspace(start, end, len(times(seconds)))
    return np.sin(2 * np.pi * np.cumsum(pitch) / RATE) * fade(seconds)


def rumble(seconds: float, cutoff: float) -> Samples:
    """Noise with its highs rolled off. Made from a spectrum, it loops without a click."""
    count = len(times(seconds))
    spectrum = np.fft.rfft(np.random.default_rng(1).normal(size=count))
    noise = np.fft.irfft(spectrum / (1 + (np.fft.rfftfreq(count, 1 / RATE) / cutoff) ** 2), count)
    return np.asarray(noise / np.abs(noise).max())


def tune(beat: float, *semitones: int) -> Samples:
    """Notes counted from A, of which the last rings on."""
    lengths = [beat] * (len(semitones) - 1) + [beat * 3]
    pitches = [440 * 2 ** (semitone / 12) for semitone in semitones]
    notes = [sweep(t, f, f) + 0.4 * sweep(t, 2 * f, 2 * f) for t, f in zip(lengths, pitches, strict=True)]
    return np.concatenate(notes)


def engine() -> Samples:
    strokes = np.sin(2 * np.pi * 26 * times(0.5))
    return np.asarray(
        np.tanh(3 * np.sin(2 * np.pi * 52 * times(0.5))) * 0.4 + rumble(0.5, 350) * (1 + strokes)
    )


def recipes() -> dict[str, Samples]:
    return {
        "shot": np.tanh(3 * rumble(0.35, 1100) * fade(0.35) + 2 * sweep(0.35, 190, 40)),
        "hit": sweep(0.2, 1250, 1100) + sweep(0.2, 1930, 1800) + 2 * rumble(0.2, 3000) * fade(0.2) ** 3,
        "blast": np.tanh(5 * rumble(1.1, 320) * fade(1.1) + 2 * sweep(1.1, 90, 25)),
        "fuse": np.concatenate([sweep(gap, 1500, 1500) ** 3 for gap in (0.35, 0.27, 0.2, 0.14, 0.1, 0.08)]),
        "engine": engine(),
        "empty": sweep(0.05, 900, 300),
        "supply": tune(0.06, 3, 10, 15),
        "start": tune(0.13, -9, -9, -2),
        "frag": tune(0.07, 10, 15),
        "death": sweep(0.7, 330, 70),
        "victory": tune(0.14, -9, -5, -2, 3),
        "defeat": tune(0.2, -2, -6, -9, -14),
    }


def write_all(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, samples in recipes().items():
        with wave.open(str(folder / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((samples / np.abs(samples).max() * 30_000).astype("<i2").tobytes())


if __name__ == "__main__":
    write_all(Path(__file__).parent / "assets" / "sounds")

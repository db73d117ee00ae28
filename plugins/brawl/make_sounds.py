"""Synthesises assets/sounds. Run `python -m plugins.brawl.make_sounds` after changing a recipe."""

from pathlib import Path

import numpy as np

from ..synth import Samples, fade, noise, save, tone


def recipes() -> dict[str, Samples]:
    """Each is as loud as it should play."""
    return {
        "jump": 0.3 * np.tanh(2 * tone(0.18, 260, 780)) * fade(0.18),
        "swing": 1.1 * noise(0.2, 1500) * fade(0.2, attack=0.06),
        "hit": (2.5 * tone(0.25, 230, 50) + 4 * noise(0.25, 1400) * fade(0.25) ** 2) * fade(0.25),
        "knockout": (4 * noise(1.2, 220) + 1.5 * tone(1.2, 110, 30) + 0.4 * tone(1.2, 1800, 200)) * fade(1.2),
    }


if __name__ == "__main__":
    save(recipes(), Path(__file__).parent / "assets" / "sounds")

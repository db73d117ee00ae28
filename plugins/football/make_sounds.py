"""Synthesises assets/sounds. Run `python -m plugins.football.make_sounds` after changing a recipe."""

from pathlib import Path

import numpy as np

from ..synth import Samples, fade, noise, save, tone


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
    save(recipes(), Path(__file__).parent / "assets" / "sounds")

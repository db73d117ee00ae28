"""The reference tables that rate a co-operative game."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, Literal

import pydantic
from pydantic import StrictBool, StrictInt, StrictStr

from .declared import Declared


class Reference(Declared):
    players_nbr: StrictInt = pydantic.Field(ge=1)
    options: dict[str, StrictBool | StrictStr] = pydantic.Field(default={})
    elo: dict[float, float] = pydantic.Field(min_length=1)

    def matches(self, player_count: int, options: Mapping[str, Any]) -> bool:
        same_options = all(options.get(name, False) == value for name, value in self.options.items())
        return self.players_nbr == player_count and same_options

    def rating_at(self, score: float) -> float:
        points = sorted(self.elo.items())
        for (low, low_rating), (high, high_rating) in pairwise(points):
            if low <= score <= high:
                return low_rating + (high_rating - low_rating) * (score - low) / (high - low)
        return points[0 if score < points[0][0] else -1][1]


class CoopEloMode(Declared):
    type: Literal["points_references"] = "points_references"
    references: tuple[Reference, ...]

    def rating_for(self, score: float, player_count: int, options: Mapping[str, Any]) -> float | None:
        """The level that this score stands for, or None if no table covers the match."""
        table = next((table for table in self.references if table.matches(player_count, options)), None)
        return None if table is None else table.rating_at(score)

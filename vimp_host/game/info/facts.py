"""`GameInfo`: everything that a game declares to the lobby."""

import colorsys
import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import StrictBool, StrictInt, StrictStr, ValidationInfo, field_validator, model_validator

from ...errors import UserError
from ...settings.layers import whole
from . import fields
from .declared import Declared, refuse_repeats
from .displays import Display, DisplayRules
from .fields import FieldError, FormField, Item, Values
from .references import CoopEloMode

Speed = Literal["fast", "medium", "slow"]
SPEEDS: tuple[Speed, ...] = ("fast", "medium", "slow")
DEPRECATED = (
    "designer",
    "artist",
    "year",
    "tags",
    "presentation",
    "gamepanel_page_warning",
    "custom_buy_button",
)
ALTERNATE_UI = FormField(name="alternateUI", label="Alternate view", type="checkbox")

Count = Annotated[StrictInt, pydantic.Field(ge=1), pydantic.BeforeValidator(whole)]
Seconds = Annotated[float, pydantic.Field(ge=0, strict=True)]


def _stock_color(index: int) -> str:
    # Steps of the golden angle keep each hue far from the ones before it.
    channels = colorsys.hls_to_rgb((0.58 + index * 0.381966) % 1, 0.6 - index % 3 * 0.06, 0.78)
    return "".join(f"{round(channel * 255):02x}" for channel in channels)


class InfoError(UserError):
    """A mistake in a game's declaration."""


class Width(Declared):
    min: Annotated[StrictInt, pydantic.BeforeValidator(whole)] = pydantic.Field(default=740, ge=320)


class GameInfo(Declared):
    """A game's options, preferences, settings, displays and facts, built from plain data. All is optional."""

    description: StrictStr = ""
    publisher: StrictStr = ""
    is_beta: StrictBool = False

    options: tuple[FormField, ...] = ()
    expansions: tuple[Item, ...] = ()
    settings: tuple[FormField, ...] = ()
    preferences: tuple[FormField, ...] = ()
    alternate_viewer: StrictBool = False
    displays: tuple[Display, ...] = ()
    game_interface_width: Width = Width()

    players: tuple[Count, ...] = ()
    suggest_player_number: Count | None = None
    not_recommend_player_number: tuple[Count, ...] | None = None
    player_colors: tuple[StrictStr, ...] = pydantic.Field(tuple(map(_stock_color, range(32))), min_length=1)
    favorite_colors_support: StrictBool = False
    language_dependency: StrictBool | Annotated[tuple[StrictStr, ...], pydantic.Field(min_length=1)] = False
    fast_additional_time: Seconds = 30
    medium_additional_time: Seconds = 40
    slow_additional_time: Seconds = 50

    tie_breaker_description: StrictStr = ""
    tie_breaker_split: tuple[Count, ...] = (1,)
    losers_not_ranked: StrictBool = False
    team_game: StrictBool = False
    is_coop: StrictBool = False
    coop_elo_mode: CoopEloMode | None = None
    disable_player_order_swap_on_rematch: StrictBool = False

    _ignored: tuple[str, ...] = ()

    def __init__(self, /, **data: Any) -> None:
        try:
            super().__init__(**{key: value for key, value in data.items() if key not in DEPRECATED})
        except pydantic.ValidationError as error:
            problem = error.errors()[0]
            path = ".".join(map(str, ("GameInfo", *problem["loc"])))
            raise InfoError(f"{path}: {problem['msg'].removeprefix('Value error, ')}") from None
        self._ignored = tuple(key for key in data if key in DEPRECATED)

    @field_validator("options", "preferences", "settings")
    @classmethod
    def _check_fields(cls, declared: tuple[FormField, ...], info: ValidationInfo) -> tuple[FormField, ...]:
        fields.check_list(declared, str(info.field_name))
        return declared

    @field_validator("displays")
    @classmethod
    def _check_displays(cls, declared: tuple[Display, ...]) -> tuple[Display, ...]:
        DisplayRules(declared)
        return declared

    @field_validator("players")
    @classmethod
    def _sort_counts(cls, counts: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(set(counts)))

    @field_validator("player_colors")
    @classmethod
    def _check_colors(cls, colors: tuple[str, ...]) -> tuple[str, ...]:
        for color in colors:
            if not re.fullmatch("#?[0-9a-fA-F]{6}", color):
                raise ValueError(f"{color!r} is not six hex digits, such as 'ff0000'")
        return tuple(color.removeprefix("#").lower() for color in colors)

    @field_validator("tie_breaker_description")
    @classmethod
    def _refuse_line_breaks(cls, text: str) -> str:
        if "".join(text.splitlines()) != text:
            raise ValueError("must be one line")
        return text

    @field_validator("tie_breaker_split")
    @classmethod
    def _check_split(cls, split: tuple[int, ...]) -> tuple[int, ...]:
        if split[-1:] != (1,) or any(first <= second for first, second in pairwise(split)):
            raise ValueError("must descend and end in 1, such as [10000, 100, 1]")
        return split

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        refuse_repeats(expansion.name for expansion in self.expansions)
        refuse_repeats(field.name for field in self.preference_fields)
        suggested, discouraged = self.suggest_player_number, self.not_recommend_player_number or ()
        if suggested is not None and not self.allows(suggested):
            raise ValueError(f"suggest_player_number is {suggested}, which is not in players")
        for count in discouraged:
            if not self.allows(count) or count == suggested:
                raise ValueError(
                    f"not_recommend_player_number has {count}, which is suggested or not in players"
                )
        seats = max(self.players, default=0)
        if "player_colors" in self.model_fields_set and len(self.player_colors) < seats:
            raise ValueError(f"player_colors has {len(self.player_colors)} colours for {seats} players")
        if self.is_coop and self.team_game:
            raise ValueError("team_game is for two opposing sides, so it cannot go with is_coop")
        if self.coop_elo_mode and not self.is_coop:
            raise ValueError("coop_elo_mode needs is_coop")
        return self

    @property
    def warnings(self) -> list[str]:
        warnings = [f"{key} is deprecated and ignored" for key in self._ignored]
        if self.losers_not_ranked and (self.is_coop or self.players[-1:] == (2,)):
            warnings.append("losers_not_ranked does not suit a two-player or co-op game")
        options = {field.name: field for field in self.options}
        for table in self.coop_elo_mode.references if self.coop_elo_mode else ():
            for name, value in table.options.items():
                if name not in options or not options[name].accepts(value):
                    warnings.append(f"coop_elo_mode: no match can have the option {name} = {value!r}")
            if any(score > 0 and not 1300 <= rating <= 2500 for score, rating in table.elo.items()):
                warnings.append("coop_elo_mode: a winning score should stand for a rating from 1300 to 2500")
        return list(dict.fromkeys(warnings))

    @cached_property
    def display_rules(self) -> DisplayRules:
        return DisplayRules(self.displays)

    @property
    def preference_fields(self) -> tuple[FormField, ...]:
        """The game's preferences, and those that the host adds."""
        return (*self.preferences, ALTERNATE_UI) if self.alternate_viewer else self.preferences

    def to_json(self) -> dict[str, Any]:
        data = self.model_dump(mode="json", by_alias=True, exclude={"coop_elo_mode"})
        return data | {"preferences": [field.model_dump(mode="json") for field in self.preference_fields]}

    def dump(self) -> dict[str, Any]:
        """What was declared, as JSON data that `GameInfo(**data)` reads back."""
        return self.model_dump(mode="json", by_alias=True, exclude_unset=True)

    def overridden(self, changes: Mapping[str, Any]) -> "GameInfo":
        """A checked copy with an operator's values, such as tuned times, in place of the game's."""
        return GameInfo(**{**self.dump(), **changes})

    def allows(self, player_count: int) -> bool:
        return not self.players or player_count in self.players

    @property
    def automatic_player_count(self) -> int | None:
        """The size of a room that nobody chose a size for. None if the game takes any number."""
        return self.suggest_player_number or min(self.players, default=None)

    def additional_time(self, speed: str) -> float:
        """Seconds of extra time at a speed profile."""
        times = (self.fast_additional_time, self.medium_additional_time, self.slow_additional_time)
        return dict[str, float](zip(SPEEDS, times, strict=True))[speed]

    def room_language(self, spoken: Sequence[str]) -> str | None:
        """The language of a room made by someone who speaks these, best first. None if it does not matter."""
        offered = self.language_dependency
        if isinstance(offered, bool):
            return next(iter(spoken), "en") if offered else None
        return next((code for code in spoken if code in offered), offered[0])

    def pick_color(self, taken: Collection[str], favorite: str | None = None) -> str:
        """A newcomer's colour: their favourite if it is free, else the first of the least used."""
        if self.favorite_colors_support and favorite in self.player_colors and favorite not in taken:
            return favorite
        return min(self.player_colors, key=list(taken).count)

    def resolve_options(self, submitted: Mapping[str, Any]) -> Values:
        """Every select and each ticked box. Raises `FieldError` for an invalid value."""
        if not isinstance(submitted, Mapping):
            raise FieldError({"options": "must be an object"})
        invalid = [f for f in self.options if f.name in submitted and not f.accepts(submitted[f.name])]
        if invalid:
            raise FieldError({field.name: field.expectation for field in invalid})
        values = {field.name: field.first_valid(submitted.get(field.name)) for field in self.options}
        return {name: value for name, value in values.items() if value is not False}

    def resolve_expansions(self, submitted: Sequence[str]) -> list[str]:
        offered = [expansion.name for expansion in self.expansions]
        if not isinstance(submitted, list | tuple) or any(name not in offered for name in submitted):
            raise FieldError({"expansions": f"must be a list out of [{', '.join(offered)}]"})
        return [name for name in offered if name in submitted]

    def resolve_settings(
        self, submitted: Mapping[str, Any], current: Mapping[str, Any], faction: str | None
    ) -> Values:
        """A player's full set of settings. An invalid or missing value stays as it is."""
        submitted = submitted if isinstance(submitted, Mapping) else {}
        offered = (field for field in self.settings if field.faction in (None, faction))
        return {f.name: f.first_valid(submitted.get(f.name), current.get(f.name)) for f in offered}

    def stored_preferences(self, submitted: Mapping[str, Any]) -> Values:
        return fields.stored_preferences(self.preference_fields, submitted)

    def viewer_preferences(self, stored: Mapping[str, Any]) -> Values:
        """Reads `stored` again, because an earlier version of the game may have written it."""
        return {name: fields.unwrap(value) for name, value in self.stored_preferences(stored).items()}

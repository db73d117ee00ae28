"""The base of every model in a game's declaration."""

from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator


class Declared(BaseModel):
    """Frozen, and answers a misspelt key with the nearest real one."""

    model_config = ConfigDict(frozen=True, extra="forbid", validate_by_name=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        known = [key for name, field in cls.model_fields.items() for key in (name, field.alias) if key]
        for key in data if isinstance(data, dict) else ():
            if key not in known:
                nearest = get_close_matches(str(key), known, n=1)
                raise ValueError(f"unknown key {key!r}" + "".join(f"; did you mean {n!r}?" for n in nearest))
        return data


def refuse_repeats(names: Iterable[object]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"{name!r} is declared more than once")

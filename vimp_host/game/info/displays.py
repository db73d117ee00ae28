"""Optional render modes, and which may be combined. web/room/displays.js has the same rules."""

from collections.abc import Iterable, Sequence
from typing import Any

import pydantic
from pydantic import StrictBool, StrictStr

from ...errors import UserError
from .declared import Declared, refuse_repeats

LEGACY_DISPLAY_EXPAND = {"hide-both": ("hide-threatened", "hide-influence")}
MAX_ROUNDS = 32


class Display(Declared):
    uid: StrictStr = pydantic.Field(min_length=1)
    label: StrictStr | None = None
    group: StrictStr | None = None
    enabled_when: dict[str, tuple[StrictStr, ...]] = pydantic.Field(default={}, alias="enabledWhen")
    requires: tuple[StrictStr, ...] = ()
    conflicts_with: tuple[StrictStr, ...] = pydantic.Field(default=(), alias="conflictsWith")
    implies: tuple[StrictStr, ...] = ()
    implies_lock: StrictBool = pydantic.Field(default=False, alias="impliesLock")
    experimental: StrictBool = False


class InvalidDisplayCombination(UserError):
    def __init__(self, errors: list[dict[str, Any]]) -> None:
        problems = ", ".join(f"{error['uid']} ({error['reason']})" for error in errors)
        super().__init__(f"INVALID_DISPLAY_COMBINATION: {problems}")
        self.errors = errors


def prepare(selection: Iterable[str]) -> list[str]:
    chosen = (uid for uid in selection if not uid.startswith("#"))
    return [part for uid in chosen for part in LEGACY_DISPLAY_EXPAND.get(uid, (uid,))]


class DisplayRules:
    """Answers questions about a selection: a list of active uids, empty for the default look."""

    def __init__(self, declared: Sequence[Display]) -> None:
        refuse_repeats(display.uid for display in declared)
        self._displays = {display.uid: display for display in declared if not display.uid.startswith("#")}
        self.groups: dict[str, list[str]] = {}
        for display in declared:
            if display.group is not None:
                self.groups.setdefault(display.group, []).append(display.uid)
        for group, members in self.groups.items():
            if f"#{group}" not in members:
                members.insert(0, f"#{group}")
        for display in declared:
            self._check_references(display)

    def sanitize(self, selection: Iterable[str]) -> list[str]:
        """Repairs a selection. Where two uids cannot both stay, the later one does."""
        known = [uid for uid in prepare(selection) if uid in self._displays]
        active = list(dict.fromkeys(reversed(known)))[::-1]
        for clash in (self._share_group, self._conflict):
            active = [a for i, a in enumerate(active) if not any(clash(a, b) for b in active[i + 1 :])]
        for _ in range(MAX_ROUNDS):
            before, active = active, self._passing(self._with_implied(active))
            if active == before:
                break
        while (passing := self._passing(active)) != active:
            active = passing
        return active

    def validate(self, selection: Iterable[str]) -> dict[str, Any]:
        active = prepare(selection)
        errors: list[dict[str, Any]] = []
        first_members: dict[str, str] = {}
        for uid in active:
            if (group := self._group(uid)) in first_members:
                errors.append({"uid": uid, "reason": "duplicateGroup", "related": [first_members[group]]})
            elif group is not None:
                first_members[group] = uid
        for uid in active:
            reasons = self._failures(uid, active) if uid in self._displays else ["unknown"]
            errors += [{"uid": uid, "reason": reason} for reason in reasons]
        return {"ok": False, "errors": errors} if errors else {"ok": True}

    def resolve_incoming(self, selection: Sequence[str], *, strict: bool = False) -> list[str]:
        if not strict:
            return self.sanitize(selection)
        if errors := self.validate(selection).get("errors"):
            raise InvalidDisplayCombination(errors)
        return prepare(selection)

    def group_choice(self, active: Sequence[str]) -> dict[str, str]:
        chosen = {group: uid for uid in active if (group := self._group(uid)) is not None}
        return {group: chosen.get(group, f"#{group}") for group in self.groups}

    def availability(self, active: Sequence[str]) -> dict[str, dict[str, Any]]:
        active = [uid for uid in active if uid in self._displays]
        obstacles = {uid: self._obstacles(uid, active) for uid in self._displays}
        return {uid: {"selectable": not reasons, "reasons": reasons} for uid, reasons in obstacles.items()}

    @property
    def cycle_steps(self) -> list[list[str]]:
        """The quick-cycle button's steps. Only a lone toggle or a lone group has any."""
        groups = [display.group for display in self._displays.values()]
        simple = groups == [None] or (None not in groups and len(set(groups)) == 1)
        return [[], *([uid] for uid in self._displays)] if simple else []

    def next_cycle_step(self, active: list[str]) -> list[str]:
        if not (steps := self.cycle_steps):
            return active
        return steps[((steps.index(active) if active in steps else 0) + 1) % len(steps)]

    def _obstacles(self, uid: str, active: Sequence[str]) -> list[str]:
        lockers = (self._displays[other] for other in active if self._displays[other].implies_lock)
        if uid in active and any(uid in locker.implies for locker in lockers):
            return ["impliesLock"]
        supposed = [*(other for other in active if other != uid and not self._share_group(uid, other)), uid]
        closed = ["enabledWhen"] if any(self._gate_closed(other, supposed) for other in supposed) else []
        return list(dict.fromkeys(closed + self._failures(uid, supposed)))

    def _failures(self, uid: str, active: Sequence[str]) -> list[str]:
        reasons = ["enabledWhen"] if self._gate_closed(uid, active) else []
        reasons += ["requires" for needed in self._displays[uid].requires if needed not in active]
        if any(other != uid and other in self._displays and self._conflict(uid, other) for other in active):
            reasons.append("conflictsWith")
        return reasons

    def _gate_closed(self, uid: str, active: Sequence[str]) -> bool:
        choice = self.group_choice(active)
        return any(
            choice[group] not in allowed for group, allowed in self._displays[uid].enabled_when.items()
        )

    def _passing(self, active: list[str]) -> list[str]:
        return [uid for uid in active if not self._failures(uid, active)]

    def _with_implied(self, active: list[str]) -> list[str]:
        reached = list(active)
        for uid in reached:  # Grows as it is read: a breadth-first walk.
            reached += [new for new in dict.fromkeys(self._displays[uid].implies) if new not in reached]
        return reached

    def _group(self, uid: str) -> str | None:
        return self._displays[uid].group if uid in self._displays else None

    def _share_group(self, a: str, b: str) -> bool:
        return self._group(a) is not None and self._group(a) == self._group(b)

    def _conflict(self, a: str, b: str) -> bool:
        return b in self._displays[a].conflicts_with or a in self._displays[b].conflicts_with

    def _check_references(self, display: Display) -> None:
        name = repr(display.uid)
        if display.uid.startswith("#") and display.uid[1:] not in self.groups:
            raise ValueError(f"{name} is the default of a group that is not declared")
        for uid in (*display.requires, *display.conflicts_with, *display.implies):
            if uid not in self._displays:
                raise ValueError(f"{name} refers to {uid!r}, which is not declared")
        for uid in display.implies:
            if self._group(uid) is not None:
                raise ValueError(f"{name} implies {uid!r}, which is in a group; only toggles can be implied")
        for group, allowed in display.enabled_when.items():
            if group not in self.groups:
                raise ValueError(f"{name} depends on the group {group!r}, which is not declared")
            for uid in allowed:
                if uid not in self.groups[group]:
                    raise ValueError(f"{name} depends on {uid!r}, which is not in the group {group!r}")

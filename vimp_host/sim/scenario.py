"""Scenario files: who does what at which tick."""

import json
from collections import deque
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from vimp_host.client.session import Session
from vimp_host.errors import UserError
from vimp_host.game.setup import Setup
from vimp_host.room.members.auth import form_errors
from vimp_host.room.text import NAME_RULE, is_valid_name
from vimp_host.settings.files import read_table
from vimp_host.settings.layers import Layer, Table, Whole, refusal, resolve
from vimp_host.sim.checks.drift import Divergence
from vimp_host.sim.checks.invariants import Breach
from vimp_host.sim.local import LocalClient, LocalRoom
from vimp_host.spelling import did_you_mean
from vimp_host.wire.codes import ClientPort

_NEEDS = {
    "key": ("action", "name"),
    "aim": ("x", "y"),
    "stick": ("x", "y"),
    "chat": ("text",),
    "vote": ("data",),
}


class Participant(Table):
    id: str | int
    name: str | None = None
    model: str | None = None

    @property
    def nick(self) -> str:
        return self.name or f"Player {self.id}"


class Op(Table):
    tick: Whole = Field(ge=0)
    op: Literal["join", "leave", "key", "aim", "stick", "chat", "vote", "checkpointRestore"]
    who: str | int | None = None
    team: str | None = None
    action: Literal["down", "up"] | None = None
    name: str | None = None
    x: float | None = None
    y: float | None = None
    flags: Whole = Field(default=1, ge=0, le=255)
    text: str | None = None
    data: Any = None

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        if missing := [name for name in _NEEDS.get(self.op, ()) if getattr(self, name) is None]:
            raise ValueError(f"is a {self.op!r} op, which needs {' and '.join(missing)}")
        return self


class Scenario(Table):
    version: Literal[1] = 1
    seed: Whole = Field(default=1, ge=0)
    map: str | dict[str, Any] | None = None
    room: dict[str, Any] | None = None
    config: dict[str, Any] | None = None
    participants: list[Participant] = Field(min_length=1)
    timeline: list[Op] = Field(default_factory=list)
    ticks: Whole = Field(default=600, ge=1)
    dump_ticks: list[Whole] | None = None
    unused_snapshot_keys: list[str] | Literal["*"] = Field(default_factory=list)
    divergence: Divergence | None = None
    checkpoint_every: float | None = Field(default=None, ge=1)
    meta: Any = None

    @property
    def checks_drift(self) -> bool:
        return self.divergence is not None or "divergence" not in self.model_fields_set


def load_scenario(path: Path) -> Scenario:
    layers = [Layer(str(path), read_table(path))]
    scenario = resolve(Scenario, layers)
    ids = [member.id for member in scenario.participants]
    if len(set(ids)) < len(ids):
        raise refusal(layers, ["participants"], "has two entries with one id")
    joined: set[str | int | None] = set()
    for index, op in sorted(enumerate(scenario.timeline), key=lambda entry: entry[1].tick):
        if op.op == "checkpointRestore":
            continue
        if op.who not in ids:
            raise refusal(layers, ["timeline", index, "who"], f"is {op.who!r}, which is no participant's id")
        if (op.op == "join") == (op.who in joined):
            state = "has already joined" if op.op == "join" else "is not in the room"
            raise refusal(layers, ["timeline", index], f"is for {op.who!r}, who {state} at tick {op.tick}")
        joined = joined - {op.who} if op.op == "leave" else joined | {op.who}
    return scenario


def check_names(scenario: Scenario, path: Path, setup: Setup) -> None:
    """Its players' names and models, and its teams and keys, by the rules of the game that it is for."""
    layers, config, validators = [Layer(str(path), {})], setup.config, setup.plugin.validators
    is_valid = validators.get("isValidName", is_valid_name)
    models = [field for field in setup.auth["params"] if field["name"] == "model"]
    joiners = {op.who for op in scenario.timeline}
    for index, member in (entry for entry in enumerate(scenario.participants) if entry[1].id in joiners):
        if not is_valid(member.nick):
            rule = NAME_RULE if is_valid is is_valid_name else "the game's isValidName refuses it"
            problem = f"of {member.id!r} cannot be {member.nick!r}: {rule}"
            raise refusal(layers, ["participants", index, "name"], problem)
        for error in form_errors(models, {"model": member.model}, validators) if member.model else ():
            choices = models[0].get("options", {}).get("options")
            problem = f"of {member.id!r} cannot be {member.model!r}: it is {error['error']}"
            problem += f"; the game has {choices}" if choices else ""
            raise refusal(layers, ["participants", index, "model"], problem)
    keys = config.key_names
    for index, op in enumerate(scenario.timeline):
        if op.op == "join" and op.team and op.team not in config.teams:
            problem = f"of {op.who!r} is {op.team!r}, which is not one of: {', '.join(config.teams)}"
            raise refusal(layers, ["timeline", index, "team"], problem)
        if op.op == "key" and op.name not in keys:
            hint = did_you_mean(str(op.name), keys) or f"; it has {', '.join(keys)}"
            problem = f"the scenario uses the key {op.name!r}, which the game does not have{hint}"
            raise Breach("keyBindings", f"{problem} ({path}: timeline[{index}], for {op.who!r})")


class Script:
    """Plays a scenario's timeline. An op at tick N comes after N steps."""

    def __init__(self, scenario: Scenario, room: LocalRoom) -> None:
        self.dumps: list[dict[str, Any]] = []
        self._scenario, self._room = scenario, room
        self._step = room.setup.config.timers.time_step
        self._ops = deque(sorted(scenario.timeline, key=lambda op: op.tick))
        dump_ticks = [scenario.ticks] if scenario.dump_ticks is None else scenario.dump_ticks
        self._dump_ticks = deque(sorted(set(dump_ticks)))
        self._next_swap = scenario.checkpoint_every or float("inf")
        self._peers: dict[str | int | None, LocalClient] = {}

    @property
    def next_time(self) -> float:
        ticks = [self._ops[0].tick] if self._ops else []
        ticks += [self._dump_ticks[0]] if self._dump_ticks else []
        return round(min([self._next_swap, *(tick * self._step for tick in ticks)]), 6)

    def run(self) -> None:
        now = self._room.clock.monotonic()
        while self._ops and round(self._ops[0].tick * self._step, 6) <= now:
            self._do(self._ops.popleft())
            self._room.exchange()
        while self._dump_ticks and round(self._dump_ticks[0] * self._step, 6) <= now:
            self.dumps.append(self._dump(self._dump_ticks.popleft()))
        if round(self._next_swap, 6) <= now:
            self._next_swap += self._scenario.checkpoint_every or 0
            self._room.hand_over()

    def _do(self, op: Op) -> None:
        if op.op == "checkpointRestore":
            self._room.hand_over()
        elif op.op == "join":
            self._join(op)
        elif op.op == "leave":
            self._room.disconnect(self._peers.pop(op.who))
        else:
            session = self._peers[op.who].session
            if op.op == "key":
                session.controls.set(op.name or "", down=op.action == "down")
            elif op.op == "aim":
                session.controls.aim((op.x or 0, op.y or 0), op.flags)
            elif op.op == "stick":
                session.steer((op.x or 0, op.y or 0))
            elif op.op == "chat":
                session.say(op.text or "")
            else:
                session.send(ClientPort.VOTE_DATA, op.data)

    def _join(self, op: Op) -> None:
        member = next(member for member in self._scenario.participants if member.id == op.who)
        form = {"model": member.model} if member.model else None
        session = Session(member.nick, op.team, form=form, choose_team=False)
        self._peers[op.who] = peer = self._room.connect(session)
        if peer.error:
            raise peer.error
        if op.team:
            session.vote("teamChange", op.team)

    def _dump(self, tick: int) -> dict[str, Any]:
        clients = {}
        for who, peer in self._peers.items():
            seen = peer.session.knowledge.observe()
            entities = {key: [vars(thing) for thing in things] for key, things in seen.entities.items()}
            stats = {player.name: player.stats for player in seen.players}
            clients[str(who)] = {
                "id": seen.id,
                "panel": seen.panel,
                "scoreboard": stats,
                "entities": entities,
            }
        return {"tick": tick, "clients": clients}


def save_dumps(dumps: list[dict[str, Any]], path: Path) -> None:
    try:
        path.write_text(json.dumps({"version": 1, "dumps": dumps}, indent=1), encoding="utf-8")
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from None

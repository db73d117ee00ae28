"""The room as a game sees it. `vimp_host.Room` documents every member."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from vimp_host.clock import Clock, TimerHandle
from vimp_host.errors import UserError
from vimp_host.game.derived.defaults import YES_NO
from vimp_host.game.entity import Entity, Event
from vimp_host.game.findings import use_one_of
from vimp_host.game.interaction.arguments import MAX_ITEMS
from vimp_host.game.player import Player
from vimp_host.game.projectile import Projectile
from vimp_host.game.room import SOUND_CUES, E, Hit, To
from vimp_host.game.setup import Setup
from vimp_host.room.events import Logged, Notice, RoomSpec
from vimp_host.room.lifecycle import MatchLifecycle, PlayerLifecycle
from vimp_host.room.match import Chat, MatchRecord, Poll, Scoreboard, TeamScores, Votes
from vimp_host.room.match.rotation import BY_SYSTEM, BY_USER, MAP_VOTES, Rotation
from vimp_host.room.members import Outbox, Owner, Roster
from vimp_host.room.members.seat import WEAPON, Seat
from vimp_host.room.mistakes import Mistakes
from vimp_host.room.play.polls import GamePoll
from vimp_host.room.play.rewind import rewind_for
from vimp_host.room.play.round import Stage
from vimp_host.room.sync.events import EventQueue
from vimp_host.room.text import printable
from vimp_host.room.timers import NamedTimers
from vimp_host.room.values import shown
from vimp_host.wire.codes import ServerPort
from vimp_host.wire.fields import TEXT_LENGTH
from vimp_host.world.physics import Crate
from vimp_host.world.physics.link import LIMIT
from vimp_host.world.shapes import checked
from vimp_host.world.terrain import Spawn, Terrain

_GAME_VOTES = "game:"
_LONGEST_WAIT = 1e9


@dataclass(eq=False, repr=False)
class RoomApi:
    """Anything addressed to a player who has left is dropped."""

    _setup: Setup
    _spec: RoomSpec
    _clock: Clock
    _timers: NamedTimers
    _stage: Stage
    _roster: Roster
    _outbox: Outbox
    _owner: Owner
    _match: MatchRecord
    _rotation: Rotation
    _votes: Votes
    _scoreboard: Scoreboard
    _chat: Chat
    _events: EventQueue
    _players: PlayerLifecycle
    _matches: MatchLifecycle
    _notify: Callable[[Notice], None]

    def __post_init__(self) -> None:
        self._addressees = self._roster.addressees
        self._mistakes = Mistakes(self._setup.findings, self._notify)
        self.config = self._setup.config
        self.random = self._clock.random
        self.teams: Sequence[str] = tuple(self._setup.teams)
        self.expansions: Sequence[str] = tuple(self._spec.expansions)
        self.extra_time = self._setup.info.additional_time(self._spec.speed)

    @property
    def params(self) -> Mapping[str, Any]:
        return self._stage.round.params

    @property
    def map(self) -> Terrain:
        return self._stage.round.map.terrain

    @property
    def map_name(self) -> str:
        return self._rotation.name

    @property
    def options(self) -> Mapping[str, Any]:
        return self._match.options

    @property
    def scores(self) -> MutableMapping[str, Any]:
        return TeamScores(self._scoreboard, self.teams)

    @property
    def keep(self) -> dict[str, Any]:
        return self._match.keep

    @property
    def data(self) -> dict[str, Any]:
        return cast(dict[str, Any], self._stage.data)

    @data.setter
    def data(self, data: dict[str, Any]) -> None:
        self._stage.data = data

    @property
    def players(self) -> list[Player]:
        return [*[seat for seat in self._roster.people if seat.announced], *self._roster.bots]

    @property
    def host(self) -> Player | None:
        return self._owner.seat

    @property
    def time(self) -> float:
        return self._stage.round.time

    @property
    def map_time_left(self) -> float:
        return self._timers.left("map") / 1000

    def add(self, entity: E) -> E:
        if isinstance(entity, Projectile):
            self._stage.round.launch(entity)
        else:
            self._stage.round.scene.add(entity)
        return entity

    def remove(self, entity: Entity) -> None:
        if entity is self._stage.round.firing:
            self._stage.round.firing = None
        if not isinstance(entity, Entity):
            raise UserError(f"room.remove takes an entity, not {entity!r}; a player leaves by kill or bench")
        owner = entity.player
        if owner and owner.actor is entity:
            if not self._present(owner):
                return
            if owner.alive and owner not in self._stage.round.despawning:
                raise UserError("A living player's actor cannot be removed; use room.kill or room.bench")
            self._stage.round.remove_actor(cast(Seat, owner))
        self._stage.round.scene.remove(entity)

    def teleport(self, entity: Entity, x: float, y: float) -> None:
        place = [checked(part, "A teleport's place", -LIMIT, LIMIT) for part in (x, y)]
        self._stage.round.scene.declare_jump(entity)
        entity.x, entity.y = place

    def set_wall(self, column: int, row: int, solid: bool) -> None:
        round = self._stage.round
        if round.terrain.change(column, row, bool(solid)):
            round.scene.note_changed_walls()

    def all(self, kind: type[E]) -> list[E]:
        entities: list[Any] = []
        for group in self._stage.round.scene.groups_of(kind):
            entities += group.live.values()
        return entities

    def emit(self, event: Event, *, to: To = None) -> None:
        seats = None if to is None else self._addressees(to)
        self._events.emit(event, None if seats is None else {seat.number for seat in seats})

    @property
    def crates(self) -> Sequence[Crate]:
        physics = self._stage.round.scene.physics
        physics.read_crates()
        return physics.crates

    def touching(self, entity: Entity, kind: type[E]) -> list[E]:
        return self._stage.round.scene.touching(entity, kind)

    def overlap(
        self,
        x: float,
        y: float,
        radius: float,
        kind: type[E],
        *,
        level: int = 0,
        seen_by: Player | None = None,
    ) -> list[E]:
        return self._stage.round.scene.overlap(x, y, radius, kind, level, self._rewind(seen_by))

    def ray(
        self,
        x: float,
        y: float,
        angle: float,
        length: float,
        kind: type[Entity] | None = None,
        *,
        level: int = 0,
        seen_by: Player | None = None,
    ) -> Hit:
        own = seen_by.actor if seen_by else None
        return self._stage.round.scene.ray((x, y, angle), length, kind, level, self._rewind(seen_by), own)

    def push(self, target: Entity | Crate, impulse_x: float, impulse_y: float) -> None:
        if isinstance(target, Entity) and not target.body:
            problem = f"{type(target).__name__} has no body, so a push does nothing"
            self._mistakes.note(problem, "Give it `body = Body()`")
        elif isinstance(target, Player):
            self._mistakes.note("a player cannot be pushed", "Pass their `.actor`")
        self._stage.round.scene.physics.push(target, impulse_x, impulse_y)

    def blast(self, x: float, y: float, radius: float, impulse: float, *, level: int = 0) -> None:
        self._stage.round.scene.physics.blast(x, y, radius, impulse, level)

    def spawn_points(self, team: str) -> Sequence[Spawn]:
        return self._stage.round.map.spawns[self._team(team, self.teams)]

    def set_team(self, player: Player, team: str) -> bool:
        seat = self._present(player)
        return seat is not None and self._players.change_team(seat, self._team(team, list(self.config.teams)))

    def spawn(self, player: Player, at: Spawn | None = None) -> None:
        if seat := self._present(player):
            self._team(seat.team, self.teams)
            self._stage.round.spawn(seat, at)

    def kill(self, victim: Player, by: Player | None = None, *, remains: bool = False) -> None:
        if seat := self._present(victim):
            self._stage.round.kill(seat, self._present(by), remains)

    def bench(self, player: Player) -> None:
        if seat := self._present(player):
            self._stage.round.bench(seat)

    def watch(self, player: Player, other: Player) -> None:
        if (seat := self._present(player)) and (followed := self._present(other)):
            seat.watching, seat.channel.camera_reset = followed.number, followed is not seat

    def rename(self, player: Player, name: str) -> None:
        if seat := self._present(player):
            self._chat.rename(seat, name)

    def set_bots(self, count: int, team: str | None = None) -> None:
        self._matches.set_bots(count, team and self._team(team, self.teams))

    def record(self, who: Player | str, column: str, value: Any) -> None:
        if target := self._team(who, list(self.config.teams)) if isinstance(who, str) else self._present(who):
            self._scoreboard.record(target, column, value)

    def save(self, player: Player) -> None:
        if seat := self._present(player):
            seat.save_profile(self._notify)

    def say(self, text: str, *, to: To = None) -> None:
        for seat in self._told(to):
            self._outbox.say(text, seat)

    def announce(self, code: str, *params: object, to: To = None) -> None:
        for seat in self._told(to):
            self._outbox.announce(code, *params, to=seat)

    def banner(self, message: str | int, *params: object, to: To = None) -> None:
        if isinstance(message, str):
            message, params = self._setup.banner_code, (message,)
        values = [shown(param, "A message's parameter") for param in params]
        self._send(ServerPort.GAME_INFORM_DATA, [int(message), values] if values else [int(message)], to)

    def caption(self, text: str) -> None:
        if not self._stage.round.paused:
            self._stage.round.caption = printable(text)

    def sound(self, name: str, *, to: To = None) -> None:
        if sound := self.config.sound_cues.get(name, name if name in self._setup.sound_names else None):
            self._send(ServerPort.SOUND_DATA, sound, to)
        elif name not in SOUND_CUES and name not in self.config.sound_cues:
            self._mistakes.note(
                f"there is no sound {name!r}", use_one_of(name, sorted(self._setup.sound_names))
            )

    def shake(self, player: Player, intensity: float, seconds: float) -> None:
        if seat := self._present(player):
            seat.channel.shake = f"{shown(intensity, 'A shake')}:{shown(seconds * 1000, 'A shake')}"

    def select_weapon(self, player: Player, name: str) -> None:
        if seat := self._present(player):
            panel, name = self.config.panel, printable(name)
            if not panel.active_key:
                raise UserError("select_weapon needs `panel.activeKey` in the game's config")
            seat.weapon = panel.fields[name].key if name in panel.fields else name
            seat.panel.mark(WEAPON)

    def vote(
        self,
        name: str,
        *params: object,
        by: Player | None = None,
        options: Sequence[Any] | None = None,
        category: str | None = None,
        voters: To = None,
        seconds: float | None = None,
        then: Callable[[Any], object] | None = None,
    ) -> bool:
        if name.startswith("@") or name in ("teamChange", MAP_VOTES, BY_USER, BY_SYSTEM):
            raise UserError(f"The vote name {name!r} is the host's; choose another")
        has_template = name in self._setup.vote_templates
        if (voters, seconds, then) != (None, None, None) or (options and not has_template):
            if by or category:
                raise UserError(
                    "`by` and `category` are for a template's vote, with no voters, seconds or then"
                )
            return self._open_poll(name, [*map(printable, params)], options, voters, seconds, then)
        if not has_template:
            raise UserError(
                f"The vote {name!r} has no entry in client.modules.vote.params.templates. "
                "To open one with no template, give its `options`"
            )
        fixed = self._setup.vote_templates[name]
        choices = [printable(option) for option in options or fixed or YES_NO]
        category = _GAME_VOTES + (category or name)
        vote = Poll(name, category, list(map(printable, params)), choices, choices != fixed)
        return self._votes.propose(vote, self._present(by))

    def log(self, text: str) -> None:
        self._notify(Logged(printable(text)))
        if self.config.is_dev_mode:
            self._send(ServerPort.CONSOLE, printable(text), None)

    def after(self, seconds: float, call: Callable[..., object], *args: object) -> TimerHandle:
        return self._stage.round.schedule(*_timer(seconds, call, args))

    def every(self, seconds: float, call: Callable[..., object], *args: object) -> TimerHandle:
        return self._stage.round.schedule(*_timer(seconds, call, args), repeats=True)

    def countdown(self, seconds: float, call: Callable[[], object]) -> TimerHandle:
        countdowns = self._stage.round.countdowns
        for earlier, timer in list(countdowns.items()):
            if earlier == call or not timer.call:
                countdowns.pop(earlier).cancel()
        countdowns[call] = self.after(seconds, call)
        return countdowns[call]

    def restart_round(self) -> None:
        self._stage.restart_round = True

    def end_round(self, text: str = "", delay: float = 2) -> None:
        if type(text) in (int, float):  # type: ignore[comparison-overlap]
            self._mistakes.note(f"end_round takes {text} for its text", f"To wait, write `delay={text}`")
        if not self._stage.round.paused:
            self._stage.round.pause()
            self._timers.start("next round", _milliseconds(delay))
            if text:
                self.banner(text)

    def reset_scores(self) -> None:
        self._matches.reset_scores()

    def end_match(self) -> None:
        self._stage.end_match = True

    def replace_map(self, data: Mapping[str, Any]) -> None:
        self._matches.replace_map(data)

    def _open_poll(
        self,
        name: str,
        params: list[str],
        options: Sequence[Any] | None,
        voters: To,
        seconds: float | None,
        then: Callable[[Any], object] | None,
    ) -> bool:
        round, setup = self._stage.round, self._setup
        choices = list(options if options is not None else setup.vote_templates.get(name) or YES_NO)
        labels = {printable(it.name if isinstance(it, Player) else it)[:TEXT_LENGTH]: it for it in choices}
        if isinstance(options, str) or not 0 < len(labels) == len(choices) <= MAX_ITEMS:
            raise UserError(f"A vote's options are a list of 1 to {MAX_ITEMS} that differ, not {options!r}")
        if not (then is None or callable(then)):
            raise UserError(f"A vote's `then` must be a function of the winner, not {then!r}")
        seats = self._roster.people if voters is None else self._addressees(voters)
        people = [seat for seat in seats if seat.announced]
        time = self.config.timers.vote_time if seconds is None else _milliseconds(seconds)
        title = setup.vote_title(name, params)[:TEXT_LENGTH]
        then = then or (lambda winner: round.game.on_vote(name, winner, params))
        return not round.paused and round.polls.open(GamePoll(name, title, labels, people, time, then))

    def _send(self, port: ServerPort, payload: Any, to: To) -> None:
        for seat in self._told(to):
            if not seat or seat.channel.ready:
                self._outbox.send(port, payload, seat)

    def _told(self, to: To) -> Sequence[Seat | None]:
        """None stands for everybody. A mistake is only noted, because in 0.1 it stopped no game."""
        try:
            return [None] if to is None else self._addressees(to)
        except UserError as mistake:
            self._mistakes.note(f"A message reached nobody. {mistake}")
            return []

    def _present(self, player: Player | None) -> Seat | None:
        seat = self._roster.present(player)
        if not (seat or player is None or isinstance(player, Player)):
            fix = "Pass its `.player`" if isinstance(player, Entity) else "Pass one of room.players"
            self._mistakes.note(f"a {type(player).__name__} is not a player, so it is ignored", fix)
        return seat

    def _rewind(self, player: Player | None) -> float:
        return 0.0 if player is None else rewind_for(self._present(player), self._setup)

    @staticmethod
    def _team(team: str, choices: Sequence[str]) -> str:
        if team not in choices:
            raise UserError(f"The team {team!r} is not one of: {', '.join(choices)}")
        return team


# An author who mistypes a method should read the name that the manual uses.
RoomApi.__name__ = RoomApi.__qualname__ = "Room"


def _timer(
    seconds: float, call: Callable[..., object], args: Sequence[object]
) -> tuple[float, Callable[[], object]]:
    if callable(seconds):
        raise UserError("A timer takes its seconds first, as in room.after(2, self.ring)")
    delay = _milliseconds(seconds)
    if not callable(call):
        raise UserError(
            f"A timer takes a function, not {call!r}. Write room.after(2, self.ring, bell), "
            "with no brackets after the function's name"
        )
    return delay, partial(call, *args)


def _milliseconds(seconds: float) -> float:
    return max(0.0, checked(seconds, "A timer's seconds", -_LONGEST_WAIT, _LONGEST_WAIT)) * 1000

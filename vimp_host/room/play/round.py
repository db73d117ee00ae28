"""One round: a game, its rules, its world, and the actors in it."""

import copy
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from vimp_host.clock import Clock, TimerHandle
from vimp_host.errors import UserError
from vimp_host.game.contract.declarations import takes
from vimp_host.game.derived.maps import GameMap
from vimp_host.game.entity import Entity, key_of
from vimp_host.game.game import Game
from vimp_host.game.player import Keys
from vimp_host.game.plugin import lists_moves
from vimp_host.game.projectile import Projectile
from vimp_host.game.room import Room
from vimp_host.game.setup import Setup
from vimp_host.game.view import Camera
from vimp_host.room.members import Roster, Seat
from vimp_host.room.play.hits import Judge
from vimp_host.room.play.keyboard import Keyboard, StickKeyboard
from vimp_host.room.play.moves import Moves
from vimp_host.room.play.polls import Polls
from vimp_host.room.play.projectiles.triggers import Triggers
from vimp_host.room.play.rewind import rewind_for
from vimp_host.room.play.scene import Scene
from vimp_host.room.play.waiting import NobodySpawns, WaitingRoom
from vimp_host.room.play.watching import Watching
from vimp_host.wire.flight import UNFORESEEN
from vimp_host.world.changing import ChangingTerrain
from vimp_host.world.terrain import Spawn

_HOOKS = [name for name, value in vars(Game).items() if callable(value) and not name.startswith("_")]

Profiler = Callable[[str, Callable[..., Any]], Callable[..., Any]]
"""Wraps a function so as to time it, given the name of the part that it counts towards."""


class Stage:
    """Holds the round in play. What is asked of it happens once the present event is done."""

    round: "Round"

    def __init__(self) -> None:
        self.data: Any = {}
        """The game's `room.data`."""
        self.restart_round = self.end_match = False


class Round:
    def __init__(
        self,
        setup: Setup,
        map: GameMap,
        clock: Clock,
        roster: Roster,
        room: Room,
        settle: Callable[[], None],
        waiting_room: WaitingRoom | None,
    ) -> None:
        plugin, config = setup.plugin, setup.config
        self._setup, self._clock, self._roster, self._settle = setup, clock, roster, settle
        self._move_all = Moves({kind: it.move for kind, it in setup.motions.items()}).run
        self._dt = config.timers.time_step / 1000
        self._think_every = max(1, round(config.scripted.think_interval / config.timers.time_step))
        self._contact_arguments = 3 if setup.hears_contacts and takes(plugin.game.on_contact, 4) else 2
        self._steps = self._steps_at_frame = 0
        self._driven: dict[Seat, tuple[Entity | None, Keys]] = {}
        self.despawning: set[Seat] = set()
        self._timers: list[TimerHandle] = []
        self._timers_limit = 64
        self._profiler: Profiler = lambda part, function: function

        self.terrain = ChangingTerrain(map.terrain)
        self.map = map = replace(map, terrain=self.terrain)
        self.params = copy.deepcopy(setup.params)
        self.started_at = clock.monotonic()
        self.paused = False
        self.caption = ""
        self.countdowns: dict[Callable[[], object], TimerHandle] = {}
        self.watching = Watching(setup, roster)
        self.role_changed: dict[Seat, None] = {}
        """Those who started or stopped playing, and have not been told yet."""
        self.keyboard = StickKeyboard(setup) if setup.has_stick else Keyboard(setup)
        self.scene = Scene(setup, map, clock)
        self._judge = Judge(setup, self.scene) if setup.projectiles else None
        self._triggers = Triggers(setup) if setup.projectiles else None
        self.firing: Projectile | None = None
        """What `on_fire` has been given, unless it has removed it."""
        self.polls = Polls(self.schedule)
        self.is_waiting = waiting_room is not None
        self.game = waiting_room or plugin.game.__new__(plugin.game)
        self.rules = NobodySpawns() if waiting_room else copy.deepcopy(plugin.rules)
        self.game.room = self.rules.room = room
        self.rules.game = self.game

    @property
    def time(self) -> float:
        """Seconds since it began."""
        return (self._clock.time - self.started_at) / 1000

    def start(self) -> None:
        for seat in self._roster.everybody:
            self.keyboard.derive(seat)
        # The game is made in two steps so that an `__init__` of its own can use `self.room`.
        if not self.is_waiting:
            self.game.__init__()  # type: ignore[misc]
        self.game.start()
        self.rules.start()
        for seat in self._roster.everybody:
            seat.channel.camera_reset = True
            self.role_changed[seat] = None
            if not seat.alive:
                self.keyboard.release_all(seat)

    def step(self) -> None:
        if self.paused:
            return
        self._steps += 1
        scene, dt = self.scene, self._dt
        scene.begin_tick()
        # Bots take turns, so that no tick pays for all of them.
        if bots := self._roster.bots:
            for bot in bots[self._steps % self._think_every :: self._think_every]:
                if bot.alive:
                    self._think(bot)
        self._move_all(self._driven.values(), dt, self.time, self._steps == self._steps_at_frame + 1)
        scene.physics.step()
        if scene.physics.touches:
            self._report_touches()
        if triggers := self._triggers:
            scene.fly_to(self._steps * dt)
            for projectile, shot in triggers.pulled():
                self._fire(projectile, shot)
        self.game.tick(dt)
        self.keyboard.end_tick()

    def end_frame(self) -> None:
        self._steps_at_frame = self._steps
        if not self._judge:
            return
        for contact in () if self.paused else self._judge.contacts():
            if not self.paused:
                self._judge.report(contact, self.game)
        if self.paused:
            # Clients would fly them on through a world that has stopped.
            for group in self.scene.projectiles:
                for projectile in [*group.live.values()]:
                    self.scene.remove(projectile)

    def _fire(self, projectile: Projectile, shot: int) -> None:
        self.firing = projectile
        self.game.on_fire(projectile)
        if self.firing and projectile.id is None:
            self.launch(projectile, shot)
        self.firing = None

    def launch(self, projectile: Projectile, shot: int = UNFORESEEN) -> None:
        shooter = projectile.player
        if not isinstance(shooter, Seat | None):
            raise UserError(f"{type(projectile).__name__}.player must be a player or None, not {shooter!r}")
        self.scene.launch(projectile, rewind_for(shooter, self._setup), shot)
        owner, team = (shooter.id, self._setup.config.teams[shooter.team]) if shooter else (-1, 0)
        for name in projectile._color_fields:
            setattr(projectile, name, owner if name == "owner" else team)

    def _report_touches(self) -> None:
        touches: Any = self.scene.physics.touches
        place = self._setup.kinds.index
        for a, b, strength in touches:
            # An earlier call may have removed either.
            if a.id is not None and (b is None or b.id is not None):
                pair = (b, a) if b is not None and place(type(b)) < place(type(a)) else (a, b)
                self.game.on_contact(*(*pair, strength)[: self._contact_arguments])

    def pause(self) -> None:
        """Stops play for good and leaves the world on show."""
        for seat in self._driven:
            seat.watching = seat.number
            self.keyboard.release_all(seat)
        self._stop()

    def close(self) -> None:
        self._stop()
        self.scene.physics.close()
        for bot in self._roster.bots:
            self.keyboard.release_all(bot)
        for seat in self._roster.everybody:
            seat.actor = seat.spawn_index = None
            seat.panel.clear()
            seat.camera = Camera()

    def _stop(self) -> None:
        self.paused, self.caption = True, ""
        self.keyboard.end_tick()
        for timer in self._timers:
            timer.cancel()
        self.polls.close()
        for seat in self._roster.everybody:
            seat.windows.clear()
        for seat in list(self._driven):
            self._ground(seat)

    def schedule(self, delay: float, call: Callable[[], object], *, repeats: bool = False) -> TimerHandle:
        def call_and_settle() -> None:
            call()
            self._settle()

        fire = self._profiler("timers", call_and_settle)
        if len(self._timers) >= self._timers_limit:
            self._timers = [timer for timer in self._timers if timer.call]
            self._timers_limit = 2 * len(self._timers) + 64
        if repeats:
            timer = self._clock.set_interval(max(delay, self._dt * 1000), fire)
        else:
            # At least a moment passes, so a timer that sets itself again cannot hold time still.
            timer = self._clock.set_timeout(max(delay, 0.1), fire)
        if self.paused:
            timer.cancel()
        self._timers.append(timer)
        return timer

    def profile(self, profiler: Profiler) -> None:
        game, physics, self._profiler = self.game, self.scene.physics, profiler
        for name in _HOOKS:
            if getattr(type(game), name) is not getattr(Game, name):
                vars(game)[name] = profiler(name, getattr(game, name))
        if self._setup.motions:
            self._move_all = profiler("move", self._move_all)
        vars(physics)["step"] = profiler("physics", physics.step)
        for timer in self._timers:
            timer.call = timer.call and profiler("timers", timer.call)

    def spawn(self, seat: Seat, at: Spawn | None) -> None:
        if seat in self.despawning:
            raise UserError("room.spawn cannot be called in on_despawn; use on_death, or room.after")
        if self.paused:
            return
        at = at or self._free_point(seat)
        old, was_alive, values = seat.actor, seat.alive, dict(seat.panel)
        seat.weapon, old_place = None, seat.place
        seat.panel.update({name: field.value for name, field in self._setup.config.panel.fields.items()})
        actor = self.game.spawn(seat, at)
        if not isinstance(actor, kind := self._setup.actor) and (
            actor is not None or self._setup.needs_actor
        ):
            hint = "; for several classes of actor, write move=[...]" if isinstance(actor, Entity) else ""
            raise UserError(f"spawn must return an instance of {kind.__name__}, not {actor!r}{hint}")
        if actor is None:
            self.remove_actor(seat)
            seat.last_place = self.terrain.width / 2, self.terrain.height / 2
        elif actor is old:
            seat.panel.update(values)
            seat.panel.changed.clear()
            if seat.place != old_place:
                self.scene.declare_jump(actor)
        else:
            self.remove_actor(seat)
            actor.player, seat.actor = seat, actor
            if at.level and not actor.level:
                actor.z = actor.level = at.level
            self.scene.add(actor, seat.id)
            seat.channel.camera_reset |= lists_moves(self._setup.plugin)
        if seat.actor_key != (key := None if actor is None else key_of(type(actor))):
            seat.actor_key = key
            self._roster.revision += 1
        seat.alive = True
        seat.stats["status"] = ""
        self._drive(seat)
        if seat not in self.watching.spawned:
            self.watching.spawned.append(seat)
        if not was_alive:
            seat.channel.input_seq, seat.watching, seat.channel.camera_reset = 0, None, True
            self.role_changed[seat] = None
            self.keyboard.revive(seat)

    def _drive(self, seat: Seat) -> None:
        self._driven[seat] = seat.actor, seat.keys
        if self._triggers:
            self._triggers.follow(seat)

    def camera_has_jumped(self, seat: Seat) -> bool:
        return bool(self.scene.jumps) and self.scene.has_jumped(self.watching.subject_of(seat))

    def kill(self, victim: Seat, killer: Seat | None, remains: bool) -> None:
        if not victim.alive:
            return
        actor = victim.actor
        self._ground(victim)
        self.keyboard.release_all(victim)
        if killer and killer is not victim:
            victim.channel.camera_reset = True
            for seat in self._roster.people:
                if seat is victim or seat.watching == victim.number:
                    seat.watching = killer.number
        self.game.on_death(victim, killer)
        self.rules.on_death(victim, killer)
        if not remains and not victim.alive and victim.actor is actor:
            self.remove_actor(victim)

    def bench(self, seat: Seat) -> None:
        self._ground(seat)
        self.keyboard.release_all(seat)
        self.remove_actor(seat)
        if seat in self.watching.spawned:
            self.watching.spawned.remove(seat)
        seat.watching, seat.channel.camera_reset = None, True

    def dismiss(self, seat: Seat) -> None:
        """They have left the roster."""
        was_alive = seat.alive
        self.polls.forget(seat)
        self.game.on_leave(seat)
        self.bench(seat)
        del self.role_changed[seat]
        # A bot leaves only to give way, which is a change of team and decides nothing.
        if not (self.paused or seat.is_bot):
            seat.alive = was_alive
            self.rules.on_leave(seat)
            seat.alive = False

    def _think(self, bot: Seat) -> None:
        bot.keys.aiming = False
        wanted = set(self.game.think(bot) or ())
        self.keyboard.after_thought(bot)
        if unknown := wanted.difference(self.keyboard.of_living):
            known = ", ".join(self.keyboard.of_living)
            raise UserError(f"think gave the key {min(map(repr, unknown))}; the game's keys are: {known}")
        for key in self.keyboard.of_living:
            if key not in wanted:
                self.keyboard.release(bot, key)
            elif key not in bot.held and bot.alive:
                self.keyboard.press(bot, key)
                self.game.on_key(bot, key)

    def _free_point(self, seat: Seat) -> Spawn:
        points = self.map.spawns[seat.team]
        if seat.spawn_index is None:
            taken = {other.spawn_index for other in self._roster.members(seat.team)}
            seat.spawn_index = next(index for index in range(len(taken) + 1) if index not in taken)
        return points[seat.spawn_index % len(points)]

    def _ground(self, seat: Seat) -> None:
        seat.alive = False
        self._driven.pop(seat, None)
        if self._triggers:
            self._triggers.forget(seat)
        self.role_changed[seat] = None

    def remove_actor(self, seat: Seat) -> None:
        if seat.actor and not self.paused and seat not in self.despawning:
            self.despawning.add(seat)
            self.game.on_despawn(seat)
            self.despawning.remove(seat)
        if actor := seat.actor:
            seat.last_place = seat.place
            self.scene.remove(actor)
            seat.actor = None

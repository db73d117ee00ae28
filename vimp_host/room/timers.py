"""The room's own timers. They have names, so a checkpoint can hold them."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from vimp_host.clock import Clock, TimerHandle
from vimp_host.settings.game import GameConfig


class NamedTimers:
    """A timer is known by its name and arguments; starting it again replaces it."""

    def __init__(self, clock: Clock, after_each: Callable[[], None]) -> None:
        self._clock = clock
        self._after_each = after_each
        self._calls: dict[str, Callable[..., None]] = {}
        self._running: dict[tuple[Any, ...], TimerHandle] = {}

    def define(self, name: str, call: Callable[..., None]) -> None:
        self._calls[name] = call

    def start(self, name: str, delay: float, *args: Any, repeats: bool = False, last: bool = False) -> None:
        self._schedule((name, *args), TimerHandle(None, self._clock.monotonic(), delay, repeats, last))

    def stop(self, name: str, *args: Any) -> None:
        if timer := self._running.pop((name, *args), None):
            timer.cancel()

    def stop_all(self) -> None:
        for key in list(self._running):
            self.stop(*key)

    def get(self, name: str) -> TimerHandle | None:
        return self._running.get((name,))

    def left(self, name: str) -> float:
        timer = self._running.get((name,))
        return timer.due - self._clock.time if timer else 0.0

    def save(self) -> list[Any]:
        keys = {timer: key for key, timer in self._running.items()}
        ours = (timer for timer in self._clock.waiting() if timer in keys)
        return [[keys[it], it.start, it.period, it.repeats, it.last, it.fired] for it in ours]

    def load(self, saved: list[Any]) -> None:
        for key, *state in saved:
            self._schedule(tuple(key), TimerHandle(None, *state))

    def _schedule(self, key: tuple[Any, ...], timer: TimerHandle) -> None:
        self.stop(*key)
        call, args, after_each = self._calls[key[0]], key[1:], self._after_each
        call = partial(call, *args) if args else call

        def fire() -> None:
            if not timer.repeats:
                del self._running[key]
            call()
            after_each()

        timer.call = fire
        self._running[key] = self._clock.schedule(timer)


class Ticks:
    """Counts ticks and frames, and knows when the next frame is due."""

    def __init__(self, config: GameConfig, timers: NamedTimers) -> None:
        self._times, self._timers = config.timers, timers
        self._send_rate = config.timers.network_send_rate
        self.frame_time = config.timers.time_step * self._send_rate
        self.count = self.frame = 0
        self.timer: TimerHandle | None = None
        """A change of map starts a new one."""
        self.at_frame = False
        self.next_frame = math.inf

    def start(self) -> None:
        """Pings fall on frames, which is when a driver writes, so they measure the link and not the wait."""
        self._timers.start("tick", self._times.time_step, repeats=True, last=True)
        self.follow(self._timers.get("tick"))
        self._timers.start("ping", self._times.rtt_ping_interval, repeats=True)

    def follow(self, timer: TimerHandle | None) -> None:
        """Sets `at_frame` and `next_frame` by the tick's timer."""
        self.timer, rate = timer, self._send_rate
        self.at_frame = timer is not None and timer.fired % rate == 0
        self.next_frame = timer.start + timer.period * rate * (timer.fired // rate + 1) if timer else math.inf

    def count_one(self) -> None:
        self.count += 1
        self.at_frame = False
        if (timer := self.timer) and timer.fired % self._send_rate == 0:
            self.follow(timer)

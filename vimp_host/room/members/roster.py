"""Who is in the room."""

from collections.abc import Iterable
from typing import Any

from vimp_host.clock import Clock
from vimp_host.errors import UserError
from vimp_host.game.player import Keys, Player
from vimp_host.game.setup import MAX_SEATS, Setup
from vimp_host.room.members.channel import READY
from vimp_host.room.members.seat import Seat
from vimp_host.room.text import is_valid_name, is_valid_name_in_0_1, unique_name


class Roster:
    def __init__(self, setup: Setup, clock: Clock) -> None:
        self._setup, self._now = setup, clock.monotonic
        self.is_valid_name = is_valid_name_in_0_1 if setup.as_0_1 else is_valid_name
        self._next_seat = 0
        self.people: list[Seat] = []
        self.bots: list[Seat] = []
        self.by_conn: dict[int, Seat] = {}
        self.by_number: dict[int, Seat] = {}
        self.revision = 0
        """Goes up whenever who is here, or their name or team, changes."""
        self.changed_stats: set[int] = set()
        self.changed_panels: set[int] = set()
        """The numbers of the seats whose cells may have changed. Whoever sends them empties it."""

    @property
    def everybody(self) -> list[Seat]:
        return self.people + self.bots

    @property
    def audience(self) -> list[Seat]:
        return [seat for seat in self.people if seat.channel.phase == READY and seat.channel.conn is not None]

    @property
    def connected(self) -> list[Seat]:
        return [seat for seat in self.people if seat.channel.conn is not None]

    def members(self, team: str) -> list[Seat]:
        return [seat for seat in self.by_number.values() if seat.team == team]

    def present(self, player: Player | None) -> Seat | None:
        """Their seat, or None if they have left."""
        return player if isinstance(player, Seat) and self.by_number.get(player.number) is player else None

    def addressees(self, to: Player | str | Iterable[Player | str]) -> list[Seat]:
        if isinstance(to, Player):
            return [seat] if (seat := self.present(to)) else []
        if isinstance(to, str) and to not in (teams := self._setup.config.teams):
            raise UserError(f"The team {to!r} is not one of: {', '.join(teams)}")
        if isinstance(to, str):
            return self.members(to)
        if not isinstance(to, Iterable):
            raise UserError(f"`to` takes a player, a team's name or a list of them, not {to!r}")
        return list(dict.fromkeys(seat for each in to for seat in self.addressees(each)))

    def add(self, name: str, team: str, *, is_bot: bool = False, color: str | None = None) -> Seat:
        ids = {other.id for other in self.by_number.values()}
        seat = Seat(
            id=next(number for number in range(MAX_SEATS) if number not in ids),
            name=self.free_name(name),
            team=team,
            is_bot=is_bot,
            color=self._take_color(color),
            keys=Keys(self._setup.config.player_keys),
            settings=self._setup.info.resolve_settings({}, {}, team),
            number=self._next_seat,
            moved_at=self._now(),
        )
        seat.reset_stats(self._setup.config.stat)
        self._next_seat += 1
        self._insert(seat)
        return seat

    def remove(self, seat: Seat) -> None:
        (self.bots if seat.is_bot else self.people).remove(seat)
        del self.by_number[seat.number]
        for cells in seat.stats, seat.panel:
            cells.report[0].discard(seat.number)
            cells.report = set(), 0
        self.attach(seat, None)
        self.revision += 1

    def attach(self, seat: Seat, conn: int | None) -> None:
        if seat.channel.conn is not None:
            self.by_conn.pop(seat.channel.conn, None)
        seat.channel.conn = conn
        if conn is not None:
            self.by_conn[conn] = seat

    def move(self, seat: Seat, team: str) -> None:
        seat.team, seat.moved_at, seat.spawn_index = team, self._now(), None
        if not self._setup.as_0_1:
            seat.choices |= seat.settings
        seat.settings = self._setup.info.resolve_settings({}, seat.choices | seat.settings, team)
        self.revision += 1

    def rename(self, seat: Seat, name: str) -> None:
        seat.name = self.free_name(name, seat)
        self.revision += 1

    def free_name(self, name: str, owner: Seat | None = None) -> str:
        return unique_name(name, {seat.name for seat in self.by_number.values() if seat is not owner})

    def save(self) -> dict[str, Any]:
        return {"next": self._next_seat, "seats": [seat.save() for seat in self.everybody]}

    def load(self, saved: dict[str, Any]) -> None:
        self._next_seat = saved["next"]
        for state in saved["seats"]:
            seat = Seat(0, "", "", keys=Keys(self._setup.config.player_keys))
            seat.load(state)
            self._insert(seat)
        self.by_number = dict(sorted(self.by_number.items()))

    def _take_color(self, favorite: str | None) -> str:
        """A bot gives up a person's favourite."""
        pick, taken = self._setup.info.pick_color, [seat.color[1:] for seat in self.by_number.values()]
        if self._setup.as_0_1 or pick([seat.color[1:] for seat in self.people], favorite) != favorite:
            return "#" + pick(taken, favorite)
        for bot in self.bots:
            if bot.color == f"#{favorite}":
                taken.append(pick(taken))
                bot.color = "#" + taken[-1]
        return f"#{favorite}"

    def _insert(self, seat: Seat) -> None:
        (self.bots if seat.is_bot else self.people).append(seat)
        self.by_number[seat.number] = seat
        seat.stats.report = self.changed_stats, seat.number
        seat.panel.report = self.changed_panels, seat.number
        self.attach(seat, seat.channel.conn)
        self.revision += 1

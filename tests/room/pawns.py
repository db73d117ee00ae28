"""A game on the public API in which time moves nothing, so that only the room's own rules show."""

import math

from vimp_host import STOCK_COMMANDS, Elimination, Entity, Event, Game, Plugin, f32, u8


class Pawn(Entity):
    x: f32
    y: f32
    angle: f32
    team: u8
    ammo: int = 3


class Spark(Event):
    owner: u8


class Pawns(Game):
    def start(self):
        self.falling = []

    def spawn(self, player, at):
        pawn = player.actor if player.alive else Pawn()
        pawn.x, pawn.y, pawn.angle = at.x, at.y, math.degrees(at.angle)
        pawn.team = self.room.config.teams[player.team]
        return pawn

    def tick(self, dt):
        falling, self.falling = self.falling, []
        for victim, killer in falling:
            self.room.kill(victim, killer, remains=True)

    def on_key(self, player, key):
        pawn = player.actor
        match key:
            case "step":
                pawn.x += 10
            case "fire":
                pawn.ammo -= 1
                player.panel["ammo"] = pawn.ammo
            case "swap":
                self.room.select_weapon(player, "spark")
            case "stomp":
                self.room.shake(player, 4, 0.25)

    def on_aim(self, player, x, y):
        player.actor.x, player.actor.y = x, y

    def on_vote(self, name, winner, params):
        self.room.announce("g:1", winner)

    def echo(self, player, words):
        self.room.say(f"{len(words)}|{'|'.join(words)}", to=player)

    def strike(self, player, words):
        name = " ".join(words)
        doomed = [victim for victim, _ in self.falling]
        victim = next((p for p in self.room.players if p.name == name and p.alive and p not in doomed), None)
        if victim:
            self.falling.append((victim, player))
        else:
            self.room.announce("g:0", name, to=player)

    def poll(self, player, words):
        self.room.vote("poll", player.name, by=player)


def pawns(config, **declarations):
    return Plugin(
        "pawns",
        Pawns,
        **{
            "rules": Elimination(),
            "commands": {**STOCK_COMMANDS, "/args": Pawns.echo, "/kill": Pawns.strike, "/poll": Pawns.poll},
            "validators": {"isKnownModel": lambda model: model == "pawn"},
            "config": config,
            **declarations,
        },
    )


def _board(shift):
    points = {"red": 0, "blue": 100}
    return {
        "step": 100,
        "map": [[0] * 8] * 4,
        "respawns": {team: [[shift + 10 * n, 10 + y, 0] for n in (1, 2, 3)] for team, y in points.items()},
    }


CONFIG = {
    "teams": {"red": 1, "blue": 2, "spectators": 3},
    "maxPlayers": 8,
    "timers": {"timeStep": 10, "networkSendRate": 5, "roundTime": 60_000, "voteTime": 4000},
    "chatFlood": {"burst": None},
    "playerKeys": {
        "step": {"key": 1},
        **{name: {"key": 2 << n, "type": 1} for n, name in enumerate(["fire", "swap", "stomp"])},
    },
    "panel": {
        "fields": {"health": {"key": "h", "value": 100}, "ammo": {"key": "a", "value": 3}},
        "activeKey": "w",
    },
    "soundCues": {cue: f"{cue}!" for cue in ("roundStart", "victory", "defeat", "frag", "death")},
    "initialVote": "teamChange",
    "maps": {name: _board(100 * n) for n, name in enumerate(["north", "east", "south", "west", "50%: a, b"])},
}
CLIENT = {
    "modules": {
        "controls": {
            "keySetList": [
                {"78": "nextPlayer", "80": "prevPlayer"},
                {"87": "step", "74": "fire", "81": "swap", "69": "stomp"},
            ]
        },
        "vote": {"params": {"templates": {"poll": ["{0} asks", ["Yes", "No"]]}}},
    }
}
PLUGIN = pawns(CONFIG, client=CLIENT)

"""Siege: guard a crystal together against waves of monsters. One file, and no JavaScript."""

import math
from functools import partial
from itertools import product
from pathlib import Path
from typing import Literal

import vimp_host as vh

PITCH = "Survive together and guard the crystal. Your gold, upgrades and bag are kept between visits."
TINTS = "7cc4ff", "ffd75e", "9dff8a", "ffffff"  # None is a monster's red or purple.
TILE, RING = 32, [n * math.tau / 96 for n in range(96)]
PRICES, BAG = {"Damage": 40, "Reload": 40, "Potion": 15, "Bomb": 25}, {"Potion": "Q", "Bomb": "E"}
NEWCOMER = {"gold": 40, "best": 0, "Damage": 0, "Reload": 0, "Potion": 1, "Bomb": 2}
sprite = partial(vh.Sprite, "sheet.png", 16, 16, scale=2, fps=6, turns=False, flip="angle", layer="y")
sound = partial(vh.Sound, vary=0.15)


class Mortal(vh.Entity):
    x: vh.f32
    y: vh.f32
    angle: vh.radians = 0
    health: vh.f32 = 100  # Per cent, so a blow takes off its damage divided by `armour`.
    armour: float = 1.5


class Hero(Mortal):
    walks: vh.flag = False
    haste: int = 0
    loaded_at: float = 0
    shots: vh.u32 = 0
    knight = sprite(animation="walks", animations={"stand": [0], "walk": [0, 1]}, tint="player", bar="health")
    look = knight, sprite(frame=2, scale=1.5, turns=True, offset=(13, 0)), sound("shot.wav", trigger="shots")
    body = vh.Body(vh.Circle(11), density=20, group="heroes", ignores=["heroes"])


class Crystal(Mortal, still=True):
    wave: vh.u8 = 0
    look = sprite(animations={"on": [3, 4]}, fps=2, scale=4, bar="health"), sound("horn.wav", trigger="wave")
    body = vh.Body(vh.Circle(22), kind="static")


class Wall(Mortal, still=True):
    frame: vh.u8 = 19  # It rises as a wall wears or a door opens.
    look = sprite(frame="frame", layer=-1), sound("thud.wav", trigger="frame")


class Imp(Mortal):
    look, body = sprite(animations={"walk": [5, 6]}), vh.Body(vh.Circle(12))
    speed, armour, bite, orbs, gold = 75, 0.25, 4, 0, 1


class Witch(Imp):
    look, speed, armour, orbs, gold = sprite(animations={"walk": [7, 8]}), 30, 0.7, 16, 3


class Ogre(Imp):
    look = sprite(animations={"walk": [9, 10]}, fps=3, scale=4, bar="health")
    body, speed, armour, bite, orbs, gold = vh.Body(vh.Circle(24), density=9), 28, 4, 20, 48, 12


class Bolt(vh.Projectile):
    speed, lifetime, hits, trigger, spread = 560, 0.65, Imp, "shots", (-0.1, 0, 0.1)
    look = vh.Box(12, 3, "#fff0b3")


class Orb(vh.Projectile):
    speed, lifetime, hits, look = 95, 5, (Hero, Crystal), vh.Circle(5, image="orb.png", layer=1)


class Blow(vh.Event):
    x: vh.f32
    y: vh.f32
    amount: vh.u16
    tint: vh.text
    kills: vh.flag
    death = vh.Particles(16, "tint", speed=140, opacity="kills"), sound("coin.wav", volume="kills")
    look = *death, vh.Text("amount", color="tint", rise=36, seconds=0.6), sound("hit.wav")


@vh.predicted
def move(me: Hero, keys: vh.Keys, dt: float, time: float) -> None:
    me.vx, me.vy, me.walks = 170 * keys.stick_x, 170 * keys.stick_y, keys.stick_x != 0 or keys.stick_y != 0
    if keys.pointing:
        me.angle = math.atan2(keys.aim_y - me.y, keys.aim_x - me.x)
    if keys.fire and time >= me.loaded_at:
        me.shots, me.loaded_at = me.shots + 1, time + 2.4 / (8 + me.haste)


def prices(player: vh.Player) -> dict[str, int]:
    return {it: base if it in BAG else round(base * 1.5 ** player.state[it]) for it, base in PRICES.items()}


class Siege(vh.Game):
    def start(self) -> None:
        room, map = self.room, self.room.map
        self.crystal = room.add(Crystal(map.width / 2, map.height / 2, armour=20, **room.keep))
        tiles = product(range(TILE // 2, int(map.width), TILE), range(TILE // 2, int(map.height), TILE))
        self.walls = {(x // TILE, y // TILE): room.add(Wall(x, y)) for x, y in tiles if map.symbol_at(x, y)}
        self.doors = [it for it in self.walls.values() if map.symbol_at(it.x, it.y) == "door"]
        room.caption("Guard the crystal. Doors open as you come near")
        room.countdown(8, self.attack)
        room.every(0.1, self.beat)

    def spawn(self, player: vh.Player, at: vh.Spawn) -> Hero:
        player.camera.zoom = 1.2
        return Hero(at.x, at.y)

    def attack(self) -> None:
        room, team = self.room, [it for it in self.room.players if it.team in self.room.teams]
        room.keep["wave"] = self.crystal.wave  # A deploy replays the wave that it cuts short.
        wave = self.crystal.wave = self.crystal.wave + 1
        for player in team:
            player.state["best"] = max(player.state["best"], wave)
        for wall in self.walls.values():
            wall.health = 100
        kinds = room.random.choices([Imp, Witch], [3, 1], k=(3 + wave) * (1 + len(team)))
        for kind in kinds + [Ogre] * (wave // 3):
            way, armour = room.random.choice(RING), kind.armour * 1.13**wave
            x, y = self.crystal.x + 515 * math.cos(way), self.crystal.y + 325 * math.sin(way)
            room.after(room.random.uniform(0, 14), room.add, kind(x, y, armour=armour))
        room.banner(f"Wave {wave}")
        room.caption("")
        room.countdown(26, self.attack)

    def beat(self) -> None:
        room, heroes, chance = self.room, self.room.all(Hero), self.room.random.random
        for tile, wall in self.walls.items():
            opens = wall in self.doors and wall.health and any(wall.distance_to(it) < 85 for it in heroes)
            wear = 4 if opens else 3 - math.ceil(3 * wall.health / 100)  # 3 is rubble.
            wall.frame = wear + (15 if wall in self.doors else 11)
            room.set_wall(*tile, solid=wear < 3)
        for it in room.all(Imp):
            it.angle = it.angle_to(min([self.crystal, *heroes], key=it.distance_to))
            it.vx, it.vy = it.speed * math.cos(it.angle), it.speed * math.sin(it.angle)
            for victim in room.touching(it, Mortal) if chance() < 0.25 else ():
                self.hurt(None if isinstance(victim, Imp) else victim, it.bite)
            for turn in RING[:: len(RING) // it.orbs] if it.orbs and chance() < 0.04 else ():
                room.add(Orb(it.x, it.y, it.angle + turn))
        for player in room.players:
            self.show(player)

    def on_hit(self, shot: Bolt | Orb, hit: vh.Hit) -> None:
        if isinstance(shot, Orb):
            self.hurt(hit.entity or self.walls.get((int(hit.x // TILE), int(hit.y // TILE))), 5)
        elif by := shot.player:
            self.hurt(hit.entity, self.room.random.randint(6, 10) + 2 * by.state["Damage"], by)

    def hurt(self, it: Mortal | None, amount: int, by: vh.Player | None = None) -> None:
        if not (it and it.health):
            return
        room, near, it.health = self.room, self.room.random.gauss, max(0, it.health - amount / it.armour)
        room.keep["health"], tint = self.crystal.health, "#ffe38a" if by else "#ff6b6b"
        if not isinstance(it, Wall):
            room.emit(Blow(near(it.x, 14), near(it.y, 12), amount, tint, not it.health))
        if not self.crystal.health:
            room.end_match()
        elif not it.health and isinstance(it, Hero):
            room.kill(it.player)
        elif not it.health and isinstance(it, Imp) and by:
            room.remove(it)
            by.score, by.rank = by.score + 1, by.rank + 1
            for hero in room.all(Hero):
                hero.player.state["gold"] += it.gold

    def show(self, to: vh.Player, shop: bool = False) -> None:
        has, cost = to.state, prices(to)
        to.panel.update(crystal=math.ceil(self.crystal.health), wave=self.crystal.wave, gold=has["gold"])
        to.show(vh.Button("Shop", self.shop, hotkey="B"))
        for it, key in BAG.items():
            to.show(vh.Button(it, self.use, item=it, icon=f"{it}.png", hotkey=key, note=has[it]))
        if shop or "grid" in to.windows:
            row = [vh.Button(it, self.buy, ware=it, icon=f"{it}.png", note=f"{cost[it]} gold") for it in cost]
            kept = "Kept for next time: {gold} gold, damage +{Damage}, reload +{Reload}, best wave {best}"
            to.show(vh.Grid("Shop", *row, kept.format(**has)))
        if to.actor:
            to.actor.haste = has["Reload"]

    @vh.action
    def shop(self, player: vh.Player) -> None:
        player.hide(vh.Grid) if "grid" in player.windows else self.show(player, shop=True)

    @vh.action
    def buy(self, player: vh.Player, ware: Literal["Damage", "Reload", "Potion", "Bomb"]) -> str | None:
        if (left := player.state["gold"] - prices(player)[ware]) >= 0:
            player.state |= {"gold": left, ware: player.state[ware] + 1}
        return None if left >= 0 else f"You need {-left} more gold"

    @vh.action
    def use(self, player: vh.Player, item: Literal["Potion", "Bomb"]) -> str | None:
        if not ((me := player.actor) and player.state[item] and (item == "Bomb" or me.health < 100)):
            return "You cannot use that now" if player.state[item] else "You have none. Try the shop"
        player.state[item] -= 1
        me.health = 100 if item == "Potion" else me.health
        for turn in RING if item == "Bomb" else ():
            self.room.add(Bolt(me.x, me.y, turn, player=player))
        return None

    def result(self, player: vh.Player) -> int:
        return int(self.room.keep.get("wave", 0))

    def on_match_end(self) -> str:
        return f"The crystal {'stands' if self.crystal.health else 'fell'} in wave {self.crystal.wave}"

    def think(self, bot: vh.Player) -> list[str]:
        room, me = self.room, bot.actor
        self.buy(bot, "Damage" if bot.state["Damage"] <= bot.state["Reload"] else "Reload")
        if not (foe := min(room.all(Imp), key=me.distance_to, default=None)):
            return []
        door = min(self.doors, key=foe.distance_to)
        path = room.map.path((me.x, me.y, 0), (foe.x, foe.y, 0), 12)
        x, y, _ = next((it for it in path if me.distance_to(it[:2]) > 16), (door.x, door.y, 0))
        sees = room.ray(me.x, me.y, me.angle_to(foe), 220, Imp).entity
        bot.steer(*((y - me.y, me.x - x) if sees else (x - me.x, y - me.y)))  # It circles what it shoots at.
        bot.aim(foe.x, foe.y)
        return ["fire"] if sees else []


plugin = vh.Plugin(
    "siege",
    Siege,
    move=move,
    rules=vh.Respawn(delay=5),
    pointer="hover",
    keys={"fire": vh.Key("MouseLeft", "Space")},
    panel={"crystal": vh.Bar(), "wave": 0, "gold": 0},
    bots=1,
    carries_progress=True,
    maps={"keep": Path(__file__).with_name("keep.json")},
    config={"maxPlayers": 4, "dropIn": True, "playerState": {"defaultState": NEWCOMER}},
    info=vh.GameInfo(description=PITCH, is_coop=True, player_colors=TINTS, game_interface_width={"min": 320}),
)

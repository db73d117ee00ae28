import asyncio
import runpy
import threading
import time

import pygame
import pytest

from tests.docs.pages import ROOT
from tests.server.running import running
from tests.sim.tools import COINS
from vimp_host import UserError
from vimp_host.client import Action, ClientError, Disconnected, PollingClient


def polled(client):
    give_up = time.monotonic() + 30
    while time.monotonic() < give_up:
        yield client.poll()
        time.sleep(0.01)


async def test_a_frame_loop_moves_chats_and_presses_a_key_once():
    def loop(url):
        with PollingClient(url, "Ann") as client:
            start = next(seen.me.x for seen in polled(client) if seen.me)
            with pytest.raises(UserError, match="no key 'jump'"):
                client.act(["jump"])
            beeps, lines = [], []
            client.say("Hello")
            for seen in polled(client):
                client.act(Action(["right", "beep"], aim=(seen.me.x, 0)))
                beeps += seen.all("beep")
                lines += [line.text for line in seen.chat if line.name]
                if seen.me.x > start + 25:
                    break
            assert (len(beeps), lines) == (1, ["Hello"])
        with pytest.raises(Disconnected):
            client.poll()

    async with running(COINS) as server:
        await asyncio.to_thread(loop, server.url)
    assert "client" not in [thread.name for thread in threading.enumerate()]


async def test_a_refusal_and_a_lost_room_are_raised_in_the_loop():
    async with running(COINS) as server:
        with pytest.raises(ClientError, match="no team 'reds'"):
            await asyncio.to_thread(PollingClient, server.url, team="reds")
        client = await asyncio.to_thread(PollingClient, server.url)
        # The server shares this thread, so a poll that waited for it would never return.
        assert all(client.poll().id == 0 for _ in range(50))
    with client, pytest.raises(Disconnected):
        list(polled(client))


async def test_the_pygame_example_drives_fires_and_draws(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    example = runpy.run_path(str(ROOT / "docs/examples/window.py"))["main"].__globals__
    draw, places, shots = example["draw"], [], []

    def watch(screen, seen, corner):
        draw(screen, seen, corner)
        places.extend([pygame.Vector2(seen.me.x, seen.me.y)] if seen.me else [])
        shots.extend(seen.all("shot"))
        if shots and places and places[0].distance_to(places[-1]) > 3:
            pygame.event.post(pygame.event.Event(pygame.QUIT))

    example["draw"] = watch
    monkeypatch.setattr(pygame.key, "get_pressed", lambda: {it: it == pygame.K_w for it in example["KEYS"]})
    monkeypatch.setattr(pygame.mouse, "get_pressed", lambda: [True])
    async with running("tanks", bots=0) as server:
        await asyncio.to_thread(example["main"], server.url)
    assert pygame.display.get_surface().get_at((486, 306)) == pygame.Color("dodgerblue")
    pygame.display.quit()

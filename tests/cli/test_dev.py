"""`vimp-host dev` as a process."""

import json

import httpx
from websockets.sync.client import connect

from tests.cli.sockets import close_code, join, receive
from tests.server.running import serving
from tests.server.virtual import DOTS


def test_it_survives_mistakes_shows_them_and_reloads_on_each_save(tmp_path):
    game, source = tmp_path / "game.py", DOTS.read_text()
    game.write_text("def broken(:\n")
    with serving(command="dev", cwd=tmp_path) as served:
        with connect(served.socket_url) as page:
            mistake = receive(page, 21)["error"]
            assert "SyntaxError" in mistake and "game.py" in mistake and "loading.py" not in mistake
            served.wait_for("SyntaxError")
            assert httpx.get(served.url, verify=False).headers["location"] == "play"
            game.write_text(
                source.replace("self.beeps += 1", "self.beeps /= 0") + "\n\ndef tick(self): pass\n"
            )
            assert close_code(page) == 1012

        assert httpx.get(served.url, verify=False).status_code == 200
        room = httpx.post(f"{served.url}/api/rooms", json={"game": "dots"}, verify=False).json()["id"]
        url = f"{served.socket_url}?room={room}"
        with connect(url, max_queue=None) as page:
            join(page)
            while "warnings" not in (news := receive(page, 21)):
                pass
            assert any("Indent it into the class" in it for it in news["warnings"])
            page.send(json.dumps([5, "1:down:beep"]))
            while "error" not in (news := receive(page, 21)):
                pass
            assert "ZeroDivisionError" in news["error"] and "self.beeps /= 0" in news["error"]
            served.wait_for("ZeroDivisionError")
            (tmp_path / "assets").mkdir()
            (tmp_path / "assets" / "style.css").write_text("body { color: red }")
            assert close_code(page) == 1012

        with connect(url, max_queue=None) as page:
            told = receive(page, 0)["game"]
            assert told["style"] and told["devMode"]


def test_it_recovers_from_a_hang_follows_a_new_id_and_reloads_on_whatever_the_game_reads(tmp_path):
    (folder := tmp_path / "game").mkdir()
    (shared := tmp_path / "shared.csv").write_text("1")
    game, source = folder / "game.py", f"{DOTS.read_text()}\nopen({str(shared)!r}).close()\n"
    game.write_text(source.replace("self.beeps += 1", "while True: pass"))
    with serving("--set", "server.limits.hangTime=1000", command="dev", cwd=folder) as served:
        room = httpx.post(f"{served.url}/api/rooms", json={"game": "dots"}, verify=False).json()["id"]
        with connect(f"{served.socket_url}?room={room}", max_queue=None) as page:
            join(page)
            page.send(json.dumps([5, "1:down:beep"]))
            served.wait_for("while True: pass")
        # By now a browser has given that link up, and asks to resume.
        with connect(f"{served.socket_url}?room={room}&resume=1") as page:
            assert "This loop was still running" in receive(page, 21)["error"]
            game.write_text(source.replace('"dots"', '"spots"'))
            assert close_code(page) == 1012

        for old_id, file in (room, folder / "door.tx"), ("dots", folder / "tiles.gif"), ("dots", shared):
            with connect(f"{served.socket_url}?room={old_id}", max_queue=None) as page:
                assert receive(page, 0)["game"]["id"] == "spots"
                file.write_text("saved")
                assert close_code(page) == 1012

"""The real /play page with the test as its host: a stand-in socket, and a clock that the test moves."""

import contextlib
import json
import mimetypes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from tests.conftest import ROOT
from tests.wire.scenes import SyncSender
from vimp_host.settings.derived import client_defaults
from vimp_host.settings.layers import deep_merge
from vimp_host.wire.schema import Schema
from vimp_host.wire.sync import pack_view

PLAY_PAGE = ROOT / "vimp_host/web/play.html"
SOCKET = """
window.sockets = [];
window.isReusable = true;
window.oldestTimer = setTimeout(() => {});
// Playwright's `clock.run_for` leaves a script behind each time, which every later load has to run.
window.runFor = (milliseconds) => __pwClock.controller.runFor(milliseconds);
window.speakers = [];
window.AudioContext = class extends AudioContext {
  constructor(...options) { super(...options); speakers.push(this); }
};
window.WebSocket = class {
  static OPEN = 1;
  readyState = 0;
  sent = [];
  constructor(url) { this.url = String(url); sockets.push(this); }
  send(text) { this.sent.push(JSON.parse(text)); }
  close(code) { this.closedWith = code; }
};
// To ask for a gamepad, or to listen for one, has Chromium poll the system for as long as the page lives.
window.pads = [];
Navigator.prototype.getGamepads = () => pads;
window.addEventListener = (type, ...rest) =>
  EventTarget.prototype.addEventListener.call(window, type.replace(/^gamepad/, 'pad'), ...rest);
window.firstGlobals = [...Object.keys(window), 'firstGlobals'];
"""
# A third of the cost of loading the page again. `document.open` drops every listener, and keeps the modules.
RESTART = """async ([address, html]) => {
  if (!window.isReusable || location.href !== address) return false;
  const newest = setTimeout(() => {});
  for (let id = window.oldestTimer; id < newest; id++) {
    for (const cancel of [clearTimeout, cancelAnimationFrame]) try { cancel(id); } catch {}
  }
  for (const name of Object.keys(window)) {
    if (!firstGlobals.includes(name) && !name.startsWith('__')) delete window[name];
  }
  Object.assign(window, { oldestTimer: newest, sockets: [] });
  sessionStorage.clear();
  document.open();
  const loaded = new Promise((resolve) => addEventListener('load', resolve));
  document.write(html.replace('play.js', `play.js?${newest}`));
  document.close();
  await loaded;
  return true;
}"""
PLAY = """async (frames) => {
  for (const data of JSON.parse(frames)) {
    sockets.at(-1).onmessage({data: new Uint8Array(data).buffer});
    await runFor(50);
  }
}"""


def floats(*names):
    return [{"name": name, "ty": "f32"} for name in names]


SNAPSHOT = {
    "pawn": {"id": 1, "kind": "indexed8", "class": "hot", "fields": floats("x", "y", "z")},
    "spark": {"id": 2, "kind": "list16", "class": "event", "fields": floats("x", "y")},
}
CONFIG = {
    "game": {"id": "pawns", "title": "Pawns"},
    "teams": {"red": 1, "blue": 2, "spectators": 3},
    "spectatorTeam": "spectators",
    "snapshot": SNAPSHOT,
    "looks": {
        "pawn": {"shape": "box", "width": 20, "height": 20, "color": "team"},
        "spark": {"shape": "circle", "radius": 10, "color": "#00ff00"},
    },
    "prediction": {"playerKeys": {"up": {}, "down": {}, "left": {}, "right": {}, "fire": {"type": 1}}},
    "modules": {
        "controls": {
            "keySetList": [
                {"78": "nextPlayer"},
                {"87": "up", "38": "up", "83": "down", "65": "left", "68": "right", "32": "fire"},
            ]
        },
        "vote": {"params": {"time": 10000, "templates": {"teamChange": ["Side?", "teams", True]}}},
    },
}
NAME_FIELD = {"name": "name", "value": "", "options": {"label": "Name", "storage": "nick", "required": True}}
MAP = {
    "step": 32,
    "scale": 1,
    "physicsStatic": [1],
    "map": [[1] * 8, *[[1, 0, 0, 0, 0, 0, 0, 1]] * 4, [1] * 8],
}
ANN = {"id": 0, "name": "Ann", "team": 1, "color": "#ffffff", "bot": False, "key": "pawn"}


class Files(BaseHTTPRequestHandler):
    """Serves the page's files, which the browser may cache, and a game's from `server.game_files`."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        path = self.path[1:].partition("?")[0]
        path = "web/play.html" if path == "play" else path
        if path.startswith("web/"):
            self.answer((ROOT / "vimp_host" / path).read_bytes(), path, "max-age=3600")
        elif path == "readyz":
            self.send_error(503)
        elif not path:
            self.answer("The lobby", "index.html")
        elif path.startswith("api/"):
            self.answer('{"token": "guest"}', "answer.json")
        else:
            body = self.server.served[path] = self.server.game_files.get(path)
            self.answer(body, path)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def answer(self, body, name, caching="no-store"):
        self.send_response(404 if body is None else 200)
        body = body.encode() if isinstance(body, str) else body or b""
        self.send_header("Content-Type", mimetypes.guess_type(name)[0])
        self.send_header("Content-Length", len(body))
        self.send_header("Cache-Control", caching)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serve(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield server
        finally:
            server.shutdown()


class ScriptedHost:
    def __init__(self, page, server):
        self.page = page
        self.address = f"127.0.0.1:{server.server_port}"
        self.files = server.game_files = {}
        self._served = server.served
        self.sender = SyncSender(Schema.parse(SNAPSHOT))

    def visit(self):
        address = f"http://{self.address}/play?room=abc"
        # The page would go on using its own copy of a game's file.
        is_stale = any(self.files.get(path, body) != body for path, body in [*self._served.items()])
        if is_stale or not self.page.evaluate(RESTART, [address, PLAY_PAGE.read_text()]):
            self._served.clear()
            self.page.goto(address)
        self.accept()

    def change_browser(self, script):
        """The next visit loads the page afresh."""
        self.page.evaluate(f"() => {{ window.isReusable = false; {script} }}")

    def accept(self, count=1):
        """Opens the page's `count`-th socket."""
        self.until(f"sockets.length >= {count}")
        self.page.evaluate("() => { sockets.at(-1).readyState = 1; sockets.at(-1).onopen(); }")

    def until(self, condition):
        """Waits for loading, which takes real time while the page's clock stands still."""
        for _ in range(4000):
            if self.page.evaluate(condition):
                return
            self.page.wait_for_timeout(5)
        raise AssertionError(f"never true: {condition}")

    def greet(self, config=None, fields=(), **form):
        config = deep_merge(deep_merge(client_defaults(), CONFIG), config or {})
        self.sender = SyncSender(Schema.parse(config["snapshot"]), actor_keys={"pawn"})
        self.send(0, config)
        self.send(1, {"params": [NAME_FIELD, *fields], **form})

    def join(self, config=None, map=MAP):
        """Takes Ann all the way in, as a player."""
        self.visit()
        self.greet(config)
        self.submit_name()
        self.admit(map)
        self.send(17, 1)
        self.received()

    def submit_name(self):
        self.page.evaluate("""() => {
          const box = document.querySelector('input[name=name]');
          box.value = 'Ann';
          box.form.requestSubmit();
        }""")

    def admit(self, map=MAP):
        self.until("sockets.at(-1).sent.some(([port]) => port === 1)")
        self.send(2)
        self.until("sockets.at(-1).sent.some(([port]) => port === 2)")
        self.send(3, map)
        self.send(4, [{}, 0, 0, 0])
        self.send(8)
        self.send(19, {"gameId": "0", "resumeKey": "key"})
        self.send(21, {"you": 0, "roster": [ANN]})

    def send(self, port, payload=None):
        if port in (3, 4, 11):
            self.sender.viewer.clear()
        self.page.evaluate("(data) => sockets.at(-1).onmessage({data})", json.dumps([port, payload]))

    def frame_bytes(self, blocks, camera=(128, 96), zoom=1, sees=None, player=None, blind=False):
        """`sees` is the ids in sight, by key. With it there is fog."""
        view = pack_view(camera, zoom, sees is not None, False, None, player, blind)
        return list(self.sender.frame(blocks, view, sees))

    def play(self, *frames, **header):
        """Sends a frame every 50 ms."""
        self.page.evaluate(PLAY, json.dumps([self.frame_bytes(blocks, **header) for blocks in frames]))

    def close(self, code, reason=""):
        self.page.evaluate("(event) => sockets.at(-1).onclose(event)", {"code": code, "reason": reason})

    def advance(self, milliseconds):
        self.page.evaluate("(milliseconds) => runFor(milliseconds)", milliseconds)

    def received(self, port=None):
        """What the page has sent since the last call: everything, or the payloads of one port."""
        sent = [message[:2] for message in self.page.evaluate("sockets.at(-1).sent.splice(0)")]
        return sent if port is None else [payload for to, payload in sent if to == port]

    def touch(self):
        """Shows the page that its player uses a finger."""
        self.page.evaluate("dispatchEvent(new PointerEvent('pointerdown', {pointerType: 'touch'}))")

    def focused(self):
        return self.page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent")

    def keys(self):
        return [":".join(text.split(":")[1:3]) for text in self.received(5)]

    def texts(self, selector):
        return self.page.locator(selector).filter(visible=True).all_text_contents()

    def pixel(self, x, y):
        """The colour drawn at a point of the world."""
        return self.page.evaluate(
            """([x, y]) => {
              const {ctx, view, element} = vimp.stage.main;
              const scale = element.width / (view.right - view.left);
              const { data } = ctx.getImageData((x - view.left) * scale, (y - view.top) * scale, 1, 1);
              return [...data.slice(0, 3)];
            }""",
            [x, y],
        )

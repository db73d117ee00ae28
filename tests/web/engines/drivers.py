"""Debian's own Firefox and WebKit, which Playwright cannot drive. Each gives `visit`, `run` and `keys`."""

import contextlib
import json
import os
import re
import socket
import subprocess
import time

import httpx
from websockets.sync.client import connect

from tests.server.running import PATIENCE

# No host name resolves, so it stays offline. The rest spares processes that it would start in advance.
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.process.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
    "extensions.webextensions.remote": False,
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "browser.startup.page": 0,
    "layout.frame_rate": 20,
}


def _keyboard(steps):
    return [{"type": "key", "id": "keyboard", "actions": [{"type": it, "value": key} for it, key in steps]}]


@contextlib.contextmanager
def _started(command, home, variables=None, **options):
    environment = os.environ | {"HOME": str(home)} | (variables or {})
    with subprocess.Popen(command, env=environment, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Firefox:
    """By WebDriver BiDi, which needs no geckodriver."""

    def __init__(self, need, home, stack):
        lines = (f'user_pref("{name}", {json.dumps(it)});' for name, it in _FIREFOX_PREFERENCES.items())
        (home / "user.js").write_text("\n".join(lines))
        command = [
            need("firefox-esr", "firefox"),
            "--headless",
            "--profile",
            home,
            "--remote-debugging-port=0",
        ]
        size = {"MOZ_HEADLESS_WIDTH": "640", "MOZ_HEADLESS_HEIGHT": "480"}
        process = stack.enter_context(_started(command, home, size, stderr=subprocess.PIPE))
        # A tidy exit takes a second.
        stack.callback(process.kill)
        address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
        self._socket = stack.enter_context(connect(f"{address}/session", proxy=None, open_timeout=PATIENCE))
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.getTree")["contexts"][0]["context"]

    def visit(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def run(self, expression):
        target = {"context": self._tab}
        answer = self._call("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return answer["result"].get("value")

    def keys(self, *steps):
        self._call("input.performActions", context=self._tab, actions=_keyboard(steps))

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv(2 * PATIENCE))
        assert answer["type"] == "success", answer
        return answer["result"]


class WebKit:
    """By WebDriver, on a screen of its own: WebKitGTK has no headless mode."""

    def __init__(self, need, home, stack):
        driver, screen = (
            need("WebKitWebDriver"),
            [need("Xvfb"), "-displayfd", "1", "-screen", "0", "640x480x24"],
        )
        screen += ["-extension", "GLX"]
        display = stack.enter_context(_started(screen, home, stdout=subprocess.PIPE)).stdout.readline()
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        variables = {
            "DISPLAY": f":{display.strip()}",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
            "no_proxy": "*",
        }
        process = stack.enter_context(_started([driver, f"--port={port}"], home, variables))
        self._http = stack.enter_context(httpx.Client(trust_env=False, verify=False, timeout=2 * PATIENCE))
        self._url = f"http://127.0.0.1:{port}/session"
        while process.poll() is None and not _listens(port):
            time.sleep(0.02)
        self._url += "/" + self._call("", capabilities={})["sessionId"]
        stack.callback(self._http.delete, self._url)
        self._call("/timeouts", script=2000 * PATIENCE)

    def visit(self, url):
        self._call("/url", url=url)

    def run(self, expression):
        return self._call("/execute/sync", script=f"return {expression}", args=[])

    def keys(self, *steps):
        self._call("/actions", actions=_keyboard(steps))

    def _call(self, path, **body):
        answer = self._http.post(self._url + path, json=body)
        assert answer.is_success, answer.text
        return answer.json()["value"]


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0

"""Fixtures that any test may use."""

import asyncio
import atexit
import gc
import mimetypes
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.effort import EFFORT
from tests.parallel import pytest_collection, pytest_collection_modifyitems  # noqa: F401
from tests.store.postgres import pgbouncer, pooled_url, postgres, postgres_url  # noqa: F401

ROOT = Path(__file__).parent.parent
UNWANTED_FEATURES = [
    # Hidden pages that Chromium loads for every window, at a second of CPU each time.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"),
    # This list replaces Playwright's own, so it repeats what keeps the browser offline and predictable.
    *("AimEnabled", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"),
    *("PreconnectToSearch", "DestroyProfileOnBrowserClose", "HttpsUpgrades", "PaintHolding"),
    "RenderDocument",
]
# The shell is Chromium without its windows, and costs far less.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
BROWSER_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--gamepad-polling-interval=16"),
    # Fewer processes pass fewer messages.
    *("--in-process-gpu", "--enable-features=NetworkServiceInProcess2"),
    f"--disable-features={','.join(UNWANTED_FEATURES)}",
]

# Containers often forbid cached bytecode, and then every process that a test starts compiles the package.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# A shell's background job ignores Ctrl-C, and so would every process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Python's own threshold has it walk young objects so often that imports take half as long again.
gc.set_threshold(300_000)

settings.register_profile(
    "seeded",
    max_examples=40 * EFFORT,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def frozen_heap():
    """Spares every garbage collection a walk through all the modules and collected tests."""
    gc.freeze()
    atexit.register(gc.unfreeze)  # Otherwise Box2D's binding reports what was frozen as leaked.


@pytest.fixture(scope="session", autouse=True)
def shared_setups():
    # Imported late, or the workers would wait while their controller imports the host.
    from tests.setups import share_setups

    share_setups()


def lack(reason):
    """Skips the test, except in CI, where it fails."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def need():
    """Finds a program, which a test cannot do without."""

    def find(*names):
        for name in names:
            if path := shutil.which(name):
                return path
        return lack(f"{names[0]} is not installed")

    return find


@pytest.fixture(scope="session")
def chromium(need):
    """One browser for the whole run, and Playwright's event loop. Tests ask for `browser`."""
    from playwright.sync_api import sync_playwright

    path = need(os.environ.get("CHROMIUM", BROWSERS[0]), *BROWSERS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=BROWSER_FLAGS)
        loop = asyncio.get_running_loop()
        asyncio._set_running_loop(None)
        yield browser, loop
        asyncio._set_running_loop(loop)
        browser.close()


@pytest.fixture(scope="session")
def shared_tabs():
    """By name, the pages that outlast their module: a new one costs a second."""
    return {}


@pytest.fixture(scope="module")
def browser(chromium, shared_tabs):
    """Chromium. It closes the pages that a module opens. A module that uses it can have no async tests."""
    browser, loop = chromium
    # Playwright's loop counts as running even between calls, so it steps aside for other modules.
    asyncio._set_running_loop(loop)
    try:
        yield browser
        for context in browser.contexts:
            if not any(tab.context is context for tab in shared_tabs.values()):
                context.close()
    finally:
        asyncio._set_running_loop(None)


@pytest.fixture(scope="module")
def js(browser, shared_tabs):
    """Calls a JavaScript function in a blank page that can `import('/vimp_host/web/...')`."""

    def answer(route):
        path = route.request.url.removeprefix("http://localhost/")
        if path:
            route.fulfill(path=ROOT / path, content_type=mimetypes.guess_type(path)[0])
        else:
            route.fulfill(body="<!doctype html>", content_type="text/html")

    if "js" not in shared_tabs:
        page = shared_tabs["js"] = browser.new_page()
        page.route("**/*", answer)
        page.goto("http://localhost/")
    return shared_tabs["js"].evaluate

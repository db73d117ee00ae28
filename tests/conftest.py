"""Fixtures that any test may use."""

import mimetypes
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def need():
    """Finds a program. Without it a test skips, except in CI, where it fails."""

    def find(*names):
        for name in names:
            if path := shutil.which(name):
                return path
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
        return None

    return find


# Playwright's synchronous API holds the thread's event loop, so it must end with the module that uses it.
@pytest.fixture(scope="module")
def browser(need):
    from playwright.sync_api import sync_playwright

    path = need(os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def js(browser):
    """Calls a JavaScript function in a blank page that can `import('/vimp_host/web/...')`."""

    def answer(route):
        path = route.request.url.removeprefix("http://localhost/")
        if path:
            route.fulfill(path=ROOT / path, content_type=mimetypes.guess_type(path)[0])
        else:
            route.fulfill(body="<!doctype html>", content_type="text/html")

    page = browser.new_page()
    page.route("**/*", answer)
    page.goto("http://localhost/")
    return page.evaluate

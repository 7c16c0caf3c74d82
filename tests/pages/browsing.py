"""A real browser on a real server. Import the fixtures into a conftest: `from tests.pages.browsing import *`."""

import os
import shutil
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from tests.services import Server, unavailable

__all__ = ["browser", "server", "visitors"]

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PATIENCE_MS = 45_000


class Chromium:
    """Now and then it never answers a call to close, for which Playwright has no time limit. Then it is killed."""

    def __init__(self, playwright, path):
        self._launch = lambda: playwright.chromium.launch(executable_path=path, args=QUIET)
        self._start()

    def _start(self):
        self._browser = self._launch()
        processes = self._browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
        [self.process] = [psutil.Process(one["id"]) for one in processes if one["type"] == "browser"]

    def new_context(self, **options):
        if not self._browser.is_connected():
            self._start()
        return self._browser.new_context(**options)

    def _kill(self):
        for process in [self.process, *self.process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def close(self, context=None, seconds=20):
        """The context, or else the browser."""
        from playwright.sync_api import Error

        timer = threading.Timer(seconds, self._kill)
        timer.start()
        try:
            with suppress(Error):
                (context or self._browser).close()
        finally:
            timer.cancel()


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session, since Playwright's event loop would get in the way of tests that run their own."""
    path = os.environ.get("DETENTE_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        unavailable("Chromium is not on PATH or in DETENTE_CHROMIUM, so the browser tests cannot run")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = Chromium(playwright, path)
        yield chromium
        chromium.close()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


class Visitors:
    """Makes pages, each with cookies of its own, and collects what goes wrong in any of them."""

    def __init__(self, browser, url):
        self._browser, self._url = browser, url
        self.contexts, self.faults, self._refusals = [], [], set()

    def __call__(self, name=None, *, phone=False):
        """With a name, the visitor is a player already."""
        context = self._browser.new_context(base_url=self._url, locale="en-GB", **(PHONE if phone else DESKTOP))
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", self._requested)
        context.on("console", self._logged)
        context.on("weberror", lambda error: self.faults.append(f"uncaught: {error.error.stack}"))
        self.contexts.append(context)
        page = context.new_page()
        if name:
            call(page, "POST", "/api/players", name=name)
        return page

    def expect_refusal(self, *statuses):
        """Chromium logs each 4xx answer as an error. These are meant."""
        self._refusals.update(f"status of {status}" for status in statuses)

    def expect_drops(self):
        """Likewise each request that the test cuts off."""
        self._refusals.add("net::ERR_FAILED")

    def _requested(self, request):
        if not request.url.startswith((f"{self._url}/", "data:")):
            self.faults.append(f"a request to {urlsplit(request.url).netloc}")

    def _logged(self, message):
        meant = any(words in message.text for words in self._refusals)
        if message.type == "error" and not meant:
            self.faults.append(f"console: {message.text} at {message.location['url']}")


@pytest.fixture
def visitors(browser, server):
    """The test fails if a page logs an error, breaks the content policy or asks another host for anything."""
    made = Visitors(browser, server.url)
    yield made
    faults = list(made.faults)
    for context in made.contexts:
        browser.close(context)
    assert not faults, "\n".join(faults)


def call(page, method, path, /, **body):
    """Use the API as the page's visitor."""
    headers = {"X-CSRF-Token": page.request.get("/session").json()["csrf"]} if method != "GET" else {}
    response = page.request.fetch(path, method=method, headers=headers, data=body or None)
    assert response.ok, response.text()
    return response.json() if response.body() else None


def audit(page, name):
    """The page passes axe and fits its window. With DETENTE_SCREENS set to a folder, a picture of it goes there."""
    from axe_playwright_python.sync_playwright import Axe

    if folder := os.environ.get("DETENTE_SCREENS"):
        # On a game's page, what is in view is what matters.
        whole = not page.locator("body.table").count()
        page.screenshot(path=Path(folder, f"{name}-{page.viewport_size['width']}.png"), full_page=whole)
    found = Axe().run(page)
    assert not found.violations_count, f"{name}: {found.generate_report()}"
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], f"{name} is too wide"


def audit_both(page, name):
    """At desktop size and at phone size."""
    own = page.viewport_size
    for size in (DESKTOP, PHONE):
        page.set_viewport_size(size["viewport"])
        audit(page, name)
    page.set_viewport_size(own)

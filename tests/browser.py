"""A real Chromium for tests of pages. Import the `browser` fixture, then use `visit`."""

import shutil
from contextlib import contextmanager

import pytest

from tests.installs import need

PHONE, DESKTOP = 360, 1280
VIEWS = [(PHONE, "light"), (PHONE, "dark"), (DESKTOP, "light"), (DESKTOP, "dark")]
NAMES = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, NAMES)), None)
    need(executable, "no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--no-pings"]
        chromium = playwright.chromium.launch(executable_path=executable, args=flags)
        yield chromium
        chromium.close()


@contextmanager
def visit(browser, path, width=DESKTOP, scheme="light", **options):
    """Open a file. Leaving fails if the page logged an error or asked for anything but a page."""
    trouble = []

    def request(route):
        if route.request.url.startswith("file:") and route.request.is_navigation_request():
            route.continue_()
        else:
            trouble.append(f"request for {route.request.url}")
            route.abort()

    viewport = {"width": width, "height": 800}
    with browser.new_context(viewport=viewport, color_scheme=scheme, **options) as context:
        context.route("**/*", request)
        page = context.new_page()
        page.on("console", lambda line: line.type == "error" and trouble.append(line.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.goto(path.as_uri())
        yield page
    assert not trouble, trouble


def faults(page):
    """Horizontal overflow, broken images and axe-core's serious findings, in words."""
    from axe_playwright_python.sync_playwright import Axe

    found = []
    if excess := page.evaluate("document.documentElement.scrollWidth - innerWidth"):
        found.append(f"overflow by {excess} px")
    if page.evaluate("[...document.images].some(image => !image.naturalWidth)"):
        found.append("broken image")
    for violation in Axe().run(page).response["violations"]:
        if violation["impact"] in ("serious", "critical"):
            found.append(f"{violation['id']}: {violation['nodes'][0]['html'][:200]}")
    return found

"""A real browser. Import the fixture into a test module: `from support.browser import browser`."""

import shutil

import pytest

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


# Playwright runs an event loop in this thread until it stops, which would break the `asyncio.run`
# of other modules' tests if it lasted for the session.
@pytest.fixture(scope="module")
def browser():
    """A headless Chromium, as a Playwright `Browser`."""
    sync_api = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        pytest.skip("needs chromium on PATH")
    with sync_api.sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        yield chromium
        chromium.close()

"""A real browser. Import the fixture into a test module: `from support.browser import browser`."""

import shutil
from contextlib import contextmanager

import pytest

_PROGRAM = shutil.which("chromium") or shutil.which("google-chrome")
_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


@contextmanager
def headless_chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=_PROGRAM, args=_FLAGS)
        yield chromium
        chromium.close()


# Playwright runs an event loop in this thread until it stops, which would break the `asyncio.run`
# of other modules' tests if it lasted for the session.
@pytest.fixture(scope="module")
def browser():
    """A headless Chromium, as a Playwright `Browser`."""
    pytest.importorskip("playwright.sync_api", reason="needs playwright")
    if _PROGRAM is None:
        pytest.skip("needs chromium on PATH")
    with headless_chromium() as chromium:
        yield chromium

import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        assert path, "These tests need Chromium on the PATH."
        yield playwright.chromium.launch(executable_path=path, args=["--no-sandbox"])


@pytest.fixture
def page(browser):
    """It may reach only this machine's own servers."""
    with browser.new_context(viewport={"width": 1300, "height": 1100}) as context:
        context.route(lambda url: not url.startswith("http://127.0.0.1"), lambda r: r.abort())
        context.set_default_timeout(60_000)
        yield context.new_page()

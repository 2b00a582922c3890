import pytest

from tests.web.browser import chromium


@pytest.fixture(scope="module")
def _browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def open_page(_browser):
    pages = []

    def opened(*arguments):
        pages.append(_browser(*arguments))
        return pages[-1]

    yield opened
    for page in pages:
        page.context.close()

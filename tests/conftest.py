import os

import pytest
from hypothesis import settings

from linkboard import catalog
from linkboard.core.garbage import collect_seldom
from tests.support import NOT_INSTALLED

collect_seldom()
# Every core has a worker, so threads for matrices would only spin while they wait for one.
os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LINKBOARD_DATA", str(tmp_path / "data"))


@pytest.fixture(autouse=True)
def _forget_plugins():
    yield
    catalog._loaded.clear()


def pytest_ignore_collect(collection_path, config):
    """A file whose tests all need the extras imports them at its top, so it is not even read."""
    if "not extras" in config.option.markexpr and collection_path.match("test_*.py"):
        return "pytestmark = pytest.mark.extras" in collection_path.read_text("utf-8") or None
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("extras")


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    count = sum(NOT_INSTALLED in str(report.longrepr) for report in skipped)
    if count:
        message = f"{count} BROWSER TESTS DID NOT RUN"
        terminalreporter.write_sep("!", message, red=True, bold=True)
        terminalreporter.write_line(
            "Install Chromium (or set LINKBOARD_BROWSER), Firefox and nginx."
        )

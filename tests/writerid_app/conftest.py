import multiprocessing
import os
import shutil
import sys
import threading

import pytest

from core.options import Options

if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


HOME_VARIABLES = ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")


@pytest.fixture(autouse=True, scope="session")
def never_the_real_home(tmp_path_factory):
    """A closed window's timer can fire between two tests, and write a setting."""
    os.environ.update(dict.fromkeys(HOME_VARIABLES, str(tmp_path_factory.mktemp("between"))))


@pytest.fixture(autouse=True)
def data_home(tmp_path_factory, monkeypatch):
    """Settings, drafts and the default gallery go to a folder of the test's own."""
    home = tmp_path_factory.mktemp("home")
    for variable in HOME_VARIABLES:
        monkeypatch.setenv(variable, str(home))
    from platformdirs import user_data_path

    assert user_data_path().is_relative_to(home)
    return home


@pytest.fixture(autouse=True)
def nothing_left_running():
    def running():
        return {*threading.enumerate(), *multiprocessing.active_children()}

    before = running()
    yield
    engines = {link._process for link in _shared_links}
    assert running() - before - engines == set()


_shared_links = []


@pytest.fixture(scope="session")
def shared_link(qapp, tmp_path_factory):
    """One engine process for all tests, since importing torch is slow."""
    from writerid_app import theme
    from writerid_app.link.engine_link import EngineLink

    theme.apply("light")
    link = EngineLink(tmp_path_factory.mktemp("gallery"), Options())
    _shared_links.append(link)
    yield link
    link.close()


@pytest.fixture
def link(shared_link, tmp_path):
    """The link, with default options and an empty gallery at `link.gallery`."""
    shared_link.gallery, shared_link.options = tmp_path / "gallery", Options()
    yield shared_link
    shared_link.cancel_all()


@pytest.fixture
def ask(link, qtbot):
    """`ask(Engine.identify, ink)` runs a job in the engine's process and returns its result."""

    def run(job, *args, **kwargs):
        results, errors = [], []
        link.request(job, *args, on_result=results.append, on_error=errors.append, **kwargs)
        qtbot.waitUntil(lambda: bool(results or errors), timeout=120_000)
        assert not errors
        return results[0]

    return run


@pytest.fixture(scope="session")
def stocked_gallery(shared_link, tmp_path_factory):
    """Synthetic writers with their embeddings, to be copied and not changed."""
    from tests.writerid_app import driving, engine_jobs

    shared_link.gallery, shared_link.options = tmp_path_factory.mktemp("stocked"), Options()
    problems = []
    shared_link.request(engine_jobs.stock, on_error=problems.append)
    driving.wait_until(lambda: shared_link.idle)
    assert not problems
    return shared_link.gallery


@pytest.fixture
def open_window(link):
    """Opens a main window on the link's gallery."""
    from tests.writerid_app import driving
    from writerid_app.window import MainWindow

    opened = []

    def make():
        opened.append(window := MainWindow(link))
        window.resize(1366, 740)
        window.show()
        window.activateWindow()
        driving.wait_until(lambda: window.controller.device)
        return window

    yield make
    for window in opened:
        window.close()
        window.deleteLater()


@pytest.fixture
def window(stocked_gallery, link, open_window):
    """The main window, with the writers of `engine_jobs.NAMES` enrolled."""
    shutil.copytree(stocked_gallery, link.gallery)
    return open_window()


@pytest.fixture
def examined(window):
    """The window, showing its verdict on a line by the first writer."""
    from tests.writerid_app import driving, engine_jobs

    window.editor.open(engine_jobs.query(0))
    driving.settle(window)
    return window

import os
import subprocess

import numpy as np
import pytest
from PIL import Image


@pytest.fixture(autouse=True)
def own_state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def lumps():
    """Two balls of different sizes and values, with no symmetry, as whole numbers up to 120."""
    z, y, x = np.indices((23, 29, 37))
    large = 120 - 12 * np.sqrt((x - 12) ** 2 + (y - 16) ** 2 + (z - 11) ** 2)
    small = 90 - 18 * np.sqrt((x - 29) ** 2 + (y - 7) ** 2 + (z - 15) ** 2)
    return np.maximum(np.maximum(large, small), 0).astype(np.uint16)


@pytest.fixture
def program():
    def run(*words):
        command = [os.environ["PITCHLIGHT_PROGRAM"], *map(str, words)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    return run


@pytest.fixture
def saved(tmp_path):
    def save(array, name="a.npy"):
        np.save(tmp_path / name, np.ascontiguousarray(array))
        return tmp_path / name

    return save


@pytest.fixture
def drawn(program, saved, tmp_path):
    """What `pitchlight render` makes of the same voxels in a file."""

    def draw(array, *flags):
        program("render", saved(array), "-o", tmp_path / "a.png", "--image=61x47", *flags)
        picture = np.asarray(Image.open(tmp_path / "a.png").convert("RGBA"))
        assert len(np.unique(picture[..., :3])) > 5
        return picture

    return draw


@pytest.fixture
def display(tmp_path):
    """The environment for a program with a window."""
    environment = {**os.environ, "PITCHLIGHT_WINDOW_REPORT": str(tmp_path / "report")}
    if os.environ.get("PITCHLIGHT_TEST_USE_DISPLAY"):
        yield environment
        return
    words = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        yield {**environment, "DISPLAY": ":" + server.stdout.readline().strip()}
        server.terminate()

import subprocess
import sys

import numpy as np
import pitchlight
import pytest

# The Measure tab's landmark "stored N" gives the voxel at the crosshair.
SCRIPT = """
import gc, os, subprocess, time, numpy, pitchlight

def landmarks():
    if not os.path.exists(os.environ["PITCHLIGHT_WINDOW_REPORT"]):
        return {}
    with open(os.environ["PITCHLIGHT_WINDOW_REPORT"]) as report:
        return {line.split(maxsplit=4)[-1].strip(): line.split()[:4] for line in report.readlines()[1:]}

def until(name):
    while name not in landmarks():
        time.sleep(0.05)
    return [float(number) for number in landmarks()[name]]

def press(*words):
    subprocess.run(["xdotool", "search", "--onlyvisible", "--name", "Pitchlight", "windowmove", "0", "0", "windowfocus", "--sync"], check=True)
    # Chained to the search, a key's release would be sent to a window that its press may have closed.
    subprocess.run(["xdotool", *words], check=True)

for first in (7, 8):
    # Updates must keep this place and these axes, or the crosshair would lie outside them.
    place = numpy.eye(4)
    place[:3, 3] = 500
    viewer = pitchlight.view(pitchlight.Volume(numpy.full((5, 7, 9), first, "f4"), place, "xyz"), block=False, window=(700, 500))
    gc.collect()
    left, top, right, bottom = until("Measure")
    press("mousemove", str(int(left + right) // 2), str(int(top + bottom) // 2), "sleep", "0.3", "click", "1")
    until(f"stored {first}")
    array = numpy.zeros((5, 7, 9), "f4")
    for step in range(20):
        array[:] = 100 + step
        viewer.update(array)
    array[:] = -1
    until("stored 119")
    for wrong in (lambda: viewer.update(array[1:]), lambda: pitchlight.view(array, block=False)):
        try:
            wrong()
        except pitchlight.InputError as error:
            print(error)
    if first == 7:
        press("key", "ctrl+q")
        viewer.wait()
        viewer.update(array)
        os.remove(os.environ["PITCHLIGHT_WINDOW_REPORT"])
"""


def test_windows_show_updates_one_after_another_and_end_with_the_program(display, tmp_path):
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=display, stdout=subprocess.PIPE, text=True, check=True, timeout=300)
    assert done.stdout.count("but the array is 4x7x9") == done.stdout.count("A window is open already") == 2
    assert not list((tmp_path / "state").glob("pitchlight/kept-views/*"))


def test_with_no_display_it_says_so(monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY":
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(pitchlight.DeviceError, match="no display"):
        pitchlight.view(np.zeros((3, 4, 5)))

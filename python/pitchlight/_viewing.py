"""The window."""

import atexit
import ctypes as c
import threading
import time
from typing import Self, Unpack

from ._arrays import Described, VolumeLike
from ._library import check, library
from ._settings import WindowKeywords, WindowSettings
from ._words import Call, lists_keywords

POLL_SECONDS = 0.05


class Viewer:
    """An open window. It stays open, and keeps its arrays alive, even if nothing refers to this."""

    def __init__(self, call: Call) -> None:
        for earlier in list(open_viewers):
            if not earlier.is_open:
                earlier.close()
        self._arrays = call.arrays
        self._handle = c.c_void_p()
        self._lock = threading.Lock()
        open_viewers.add(self)
        try:
            call.run(library.pitchlight_view, c.byref(self._handle))
        except BaseException:
            self.close()
            raise

    @property
    def is_open(self) -> bool:
        """False once the user has closed the window."""
        is_open = c.c_int()
        with self._lock:
            if self._handle:
                check(library.pitchlight_wait(self._handle, c.c_double(0), c.byref(is_open)))
        return bool(is_open)

    def update(self, array: VolumeLike) -> None:
        """Shows new voxels of the same shape and type. They are copied, so the array may change at once."""
        described = Described(array)
        with self._lock:
            if self._handle:
                check(library.pitchlight_update(self._handle, c.byref(described.c_array)))

    def wait(self) -> None:
        """Returns when the user has closed the window."""
        while self.is_open:
            time.sleep(POLL_SECONDS)

    def close(self) -> None:
        with self._lock:
            library.pitchlight_close_viewer(self._handle)
            self._handle, self._arrays = c.c_void_p(), []
        open_viewers.discard(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


open_viewers: set[Viewer] = set()


@atexit.register
def close_all() -> None:
    for viewer in list(open_viewers):
        viewer.close()


@lists_keywords(WindowKeywords)
def view(source: VolumeLike, /, *, block: bool = True, **settings: Unpack[WindowSettings]) -> Viewer:
    """Opens the window on an array, a volume or a scene. With `block`, it returns when the window is closed."""
    viewer = Viewer(Call(WindowKeywords, settings).on(source))
    if block:
        with viewer:
            viewer.wait()
    return viewer

"""Pictures with no window."""

import ctypes as c
import threading
import weakref
from typing import Any, Self, TypeVar, Unpack

import numpy as np

from ._arrays import Described, VolumeLike
from ._library import InputError, Result, library
from ._picture import Picture
from ._settings import (
    ChangeKeywords,
    ChangeSettings,
    ExportKeywords,
    ExportSettings,
    PictureKeywords,
    PictureSettings,
)
from ._words import Call, lists_keywords

Out = TypeVar("Out")


def close_renderer(handle: c.c_void_p, _arrays: object) -> None:
    library.pitchlight_close(handle)


class Renderer:
    """Draws many views from one upload. It does not see later changes to the array."""

    @lists_keywords(PictureKeywords)
    def __init__(self, source: VolumeLike, /, **settings: Unpack[PictureSettings]) -> None:
        """`source` is an array, or the path of a volume or a scene."""
        call = Call(PictureKeywords, settings).on(source)
        self._handle = c.c_void_p()
        self._lock = threading.Lock()
        self._close = weakref.finalize(self, close_renderer, self._handle, call.arrays)
        call.run(library.pitchlight_open, c.byref(self._handle))

    @lists_keywords(ChangeKeywords)
    def render(self, **changes: Unpack[ChangeSettings]) -> Picture:
        """The changes hold for this picture alone."""
        result = Result()
        self._draw(library.pitchlight_draw, Call(ChangeKeywords, changes), c.byref(result.pointer))
        size = result.json()
        return result.array(0, np.uint8, [size["height"], size["width"], 4]).view(Picture)

    def render_into(self, out: Out, /, **changes: Unpack[ChangeSettings]) -> Out:
        """As render(), into a uint8 array of [height, width, 4] on the host or the GPU."""
        if isinstance(out, np.ndarray) and (not out.flags.writeable or isinstance(out, np.ma.MaskedArray)):
            raise InputError("The array for the picture cannot be written to.")
        target = Described(out)
        self._draw(library.pitchlight_draw_into, Call(ChangeKeywords, changes), c.byref(target.c_array))
        return out

    def close(self) -> None:
        """Frees its memory now."""
        with self._lock:
            self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _draw(self, function: Any, call: Call, target: Any) -> None:
        with self._lock:
            if not self._close.alive:
                raise InputError("The renderer is closed.")
            call.run(function, target, before=(self._handle,))


@lists_keywords(PictureKeywords)
def render(source: VolumeLike, /, **settings: Unpack[PictureSettings]) -> Picture:
    """Draws an array, or the volume or scene at a path, as `pitchlight render` does."""
    with Renderer(source, **settings) as renderer:
        return renderer.render()


@lists_keywords(ExportKeywords)
def export(source: VolumeLike, /, **settings: Unpack[ExportSettings]) -> None:
    """Writes the picture or the film that `output` names, as `pitchlight render` does."""
    Call(ExportKeywords, settings).on(source).run(library.pitchlight_render)

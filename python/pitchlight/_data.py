"""Voxels, numbers and meshes."""

import ctypes as c
from os import PathLike
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from ._arrays import Volume, VolumeLike
from ._library import Result, library
from ._settings import (
    MeasureKeywords,
    MeasureSettings,
    MeshKeywords,
    MeshSettings,
    ReadKeywords,
    ReadSettings,
)
from ._words import Call, lists_keywords


class Mesh(NamedTuple):
    points: NDArray[np.float32]
    """[n, 3]: x, y and z in world units."""
    triangles: NDArray[np.uint32]
    """[m, 3]: places in `points`, anticlockwise as seen from outside."""


def result_of(function: Any, call: Call) -> Result:
    result = Result()
    call.run(function, c.byref(result.pointer))
    return result


@lists_keywords(ReadKeywords)
def read(path: str | PathLike[str], /, **settings: Unpack[ReadSettings]) -> Volume:
    """Reads a whole file. Its voxels are [z, y, x], after any time steps and channels, and hold physical values."""
    result = result_of(library.pitchlight_read, Call(ReadKeywords, settings).on(path))
    found = result.json()
    kept = [axis for axis, length in enumerate(found["shape"]) if length > 1 or axis >= 2]
    dtype = np.dtype(found["type"])
    stored = result.array(0, dtype.newbyteorder(found["endian"]), [found["shape"][axis] for axis in kept])
    voxels = stored.astype(dtype, copy=False)
    if (found["slope"], found["intercept"]) != (1, 0):
        voxels = voxels.astype(np.result_type(dtype, np.float32))
        voxels *= found["slope"]
        voxels += found["intercept"]
    return Volume(
        voxels,
        np.array(found["index_to_world"]),
        "".join("tczyx"[axis] for axis in kept),
        found["in_millimetres"],
        found["patient_oriented"],
        found["channel_names"],
    )


@lists_keywords(MeasureKeywords)
def measure(source: VolumeLike, /, **settings: Unpack[MeasureSettings]) -> list[dict[str, Any]]:
    """The rows that `pitchlight measure --json` prints: for labels, parts, regions or else the whole volume."""
    rows: list[dict[str, Any]] = result_of(library.pitchlight_measure, Call(MeasureKeywords, settings).on(source)).json()
    return rows


@lists_keywords(MeshKeywords)
def mesh(source: VolumeLike, /, **settings: Unpack[MeshSettings]) -> Mesh:
    """The closed surface at `iso_value`, or of `label`. With `output`, it also writes the file."""
    result = result_of(library.pitchlight_mesh, Call(MeshKeywords, settings).on(source))
    counts = result.json()
    return Mesh(result.array(0, np.float32, [counts["points"], 3]), result.array(1, np.uint32, [counts["triangles"], 3]))

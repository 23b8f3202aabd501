"""Describes other libraries' arrays to the C interface, without copying them."""

import ctypes as c
import dataclasses
import math
from collections.abc import Sequence
from os import PathLike
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _dlpack
from ._library import (
    DEVICE,
    HOST,
    LAZY,
    MOST_AXES,
    TYPES,
    CArray,
    InputError,
    Read,
    Sizes,
)


@dataclasses.dataclass
class Volume:
    """Voxels with their place in the world. It can be given wherever an array can."""

    voxels: Any
    index_to_world: NDArray[np.float64]
    """4x4, from a voxel's (x, y, z, 1)."""
    axes: str = "zyx"
    in_millimetres: bool = False
    patient_oriented: bool = False
    """The world is LPS."""
    channel_names: list[str] = dataclasses.field(default_factory=list)

    @property
    def spacing(self) -> tuple[float, ...]:
        """Along x, y and z."""
        return tuple(float(np.linalg.norm(self.index_to_world[:3, axis])) for axis in range(3))


class HasShape(Protocol):
    @property
    def shape(self) -> Any: ...


VolumeLike: TypeAlias = str | PathLike[str] | Volume | HasShape


def unmasked(array: Any) -> NDArray[Any]:
    """With NaN where it is masked."""
    if not isinstance(array, np.ma.MaskedArray):
        return np.asarray(array)
    return np.asarray(np.ma.filled(array.astype(np.result_type(array.dtype, np.float32)), np.nan))


def chunk_shape(array: Any) -> list[int]:
    """An array that has no chunks is read a slice at a time."""
    chunks = getattr(array, "chunks", None) or [1] * (len(array.shape) - 2) + list(array.shape[-2:])
    return [int(np.max(lengths)) for lengths in chunks]  # Dask and xarray list every chunk's length.


class Described:
    """Keeps the array's memory alive."""

    def __init__(self, array: Any) -> None:
        self.c_array = CArray()
        self.read_error: BaseException | None = None
        self.owners: list[object] = [array]
        if isinstance(array, Volume):
            self._take_place(array)
            array = array.voxels
        if hasattr(array, "detach"):  # PyTorch exports no tensor that records gradients.
            array = array.detach()
        self.owners.append(array)
        if isinstance(array, np.ndarray):
            self._take_numpy(array)
        elif hasattr(array, "__dlpack_device__"):
            self._take_dlpack(array)
        elif hasattr(array, "__cuda_array_interface__"):
            self._take_cuda_interface(array.__cuda_array_interface__)
        elif all(hasattr(array, name) for name in ("shape", "dtype", "__getitem__")):
            self._take_lazy(array)
        else:
            self._take_numpy(np.asarray(array))

    def _take_place(self, volume: Volume) -> None:
        matrix = np.array(volume.index_to_world, np.float64, order="C")
        if matrix.shape != (4, 4):
            raise InputError("index_to_world must be a 4x4 matrix.")
        self.owners.append(matrix)
        self.c_array.index_to_world = matrix.ctypes.data_as(c.POINTER(c.c_double))
        self.c_array.axes = volume.axes.encode()
        self.c_array.in_millimetres = volume.in_millimetres
        self.c_array.patient_oriented = volume.patient_oriented

    def _take_layout(self, type_name: str, item_bytes: int, shape: Sequence[int], strides: Sequence[int] | None) -> None:
        type_name = "uint8" if type_name == "bool" else type_name
        if type_name not in TYPES:
            raise InputError(f"An array of {type_name} cannot be drawn. It must hold real numbers or booleans.")
        if not 2 <= len(shape) <= MOST_AXES:
            raise InputError(f"A volume has 2 to {MOST_AXES} axes, but the array has {len(shape)}.")
        if 0 in shape:
            raise InputError(f"The array is empty: its shape is {tuple(shape)}.")
        packed = [item_bytes * math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
        self.c_array.type = TYPES.index(type_name)
        self.c_array.rank = len(shape)
        self.c_array.shape = Sizes(*shape)
        self.c_array.strides = Sizes(*(strides or packed))

    def _take_numpy(self, array: NDArray[Any]) -> None:
        array = unmasked(array)
        if not array.dtype.isnative:
            array = array.astype(array.dtype.newbyteorder("="))
        self.owners.append(array)
        self._take_layout(array.dtype.name, array.itemsize, array.shape, array.strides)
        self.c_array.memory, self.c_array.data = HOST, array.ctypes.data

    def _take_dlpack(self, array: Any) -> None:
        exported = _dlpack.export(array)
        self.owners.append(exported.capsule)
        self._take_layout(exported.type_name, exported.item_bytes, exported.shape, exported.strides)
        self.c_array.memory, self.c_array.data = DEVICE if exported.on_device else HOST, exported.address

    def _take_cuda_interface(self, interface: dict[str, Any]) -> None:
        dtype = np.dtype(interface["typestr"])
        self._take_layout(dtype.name, dtype.itemsize, interface["shape"], interface.get("strides"))
        self.c_array.memory, self.c_array.data = DEVICE, interface["data"][0]
        self.c_array.stream = interface.get("stream")

    def _take_lazy(self, array: Any) -> None:
        rank = len(array.shape)
        try:  # A netCDF variable's `dtype` is the stored one, while what it gives is scaled and masked.
            dtype = unmasked(array[(slice(0, 1),) * rank]).dtype.newbyteorder("=")
        except Exception as error:
            raise InputError("The array could not be read.") from error
        self._take_layout(dtype.name, dtype.itemsize, array.shape, None)

        def read(_: object, start: Any, shape: Any, out: int) -> int:
            try:
                box = tuple(slice(start[axis], start[axis] + shape[axis]) for axis in range(rank))
                voxels = np.ascontiguousarray(unmasked(array[box]), dtype).reshape(shape[:rank])
                c.memmove(out, voxels.ctypes.data, voxels.nbytes)
            except BaseException as error:  # noqa: BLE001
                self.read_error = error  # It cannot pass through C, so the caller's thread raises it.
                return 1
            return 0

        self.c_array.chunk = Sizes(*chunk_shape(array))
        self.c_array.memory, self.c_array.read = LAZY, Read(read)

"""Reads a DLPack capsule without consuming it, so that its producer frees the tensor when the capsule goes."""

import ctypes as c
from typing import Any, NamedTuple

from ._library import InputError

CPU, CUDA, CUDA_HOST, CUDA_MANAGED = 1, 2, 3, 13
KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}
LEGACY_STREAM = 1


class Tensor(c.Structure):
    _fields_ = (
        ("data", c.c_void_p),
        ("device_type", c.c_int32),
        ("device_id", c.c_int32),
        ("ndim", c.c_int32),
        ("code", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("byte_offset", c.c_uint64),
    )


class Versioned(c.Structure):
    _fields_ = (
        ("major", c.c_uint32),
        ("minor", c.c_uint32),
        ("manager", c.c_void_p),
        ("deleter", c.c_void_p),
        ("flags", c.c_uint64),
        ("tensor", Tensor),
    )


class Exported(NamedTuple):
    capsule: object
    address: int
    on_device: bool
    type_name: str
    item_bytes: int
    shape: list[int]
    strides: list[int] | None  # Bytes. None where it is tightly packed.


capsule_pointer = c.PYFUNCTYPE(c.c_void_p, c.py_object, c.c_char_p)(("PyCapsule_GetPointer", c.pythonapi))


def tensor_of(array: Any, **options: object) -> tuple[object, Tensor]:
    """With the capsule that keeps it alive."""
    try:
        capsule = array.__dlpack__(**options)
    except BufferError as refusal:  # Only DLPack 1 can mark an array as read-only.
        try:
            capsule = array.__dlpack__(max_version=(1, 0), **options)
        except TypeError:
            raise refusal from None
        return capsule, Versioned.from_address(capsule_pointer(capsule, b"dltensor_versioned")).tensor
    return capsule, Tensor.from_address(capsule_pointer(capsule, b"dltensor"))


def export(array: Any) -> Exported:
    """The producer of a device array orders its own work before that of the legacy default stream."""
    place = array.__dlpack_device__()[0]
    if place not in (CPU, CUDA, CUDA_HOST, CUDA_MANAGED):
        raise InputError("The array is neither in host memory nor on an NVIDIA GPU.")
    on_device = place in (CUDA, CUDA_MANAGED)
    capsule, tensor = tensor_of(array, stream=LEGACY_STREAM) if on_device else tensor_of(array)
    kind, item_bytes = KINDS.get(tensor.code, "unknown"), tensor.bits // 8
    return Exported(
        capsule,
        (tensor.data or 0) + tensor.byte_offset,
        on_device,
        kind if kind == "bool" else f"{kind}{tensor.bits}" + (f"x{tensor.lanes}" if tensor.lanes > 1 else ""),
        item_bytes,
        tensor.shape[: tensor.ndim],
        [stride * item_bytes for stride in tensor.strides[: tensor.ndim]] if tensor.strides else None,
    )

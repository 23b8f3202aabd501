"""The C interface, as pitchlight.h declares it."""

import contextlib
import ctypes as c
import json
import pathlib
import threading
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

MOST_AXES = 5
HOST, DEVICE, LAZY = 1, 2, 4
TYPES = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64", "uint64", "int64", "float16", "bfloat16"]


class Error(Exception):
    """The base of Pitchlight's errors."""


class InputError(Error, ValueError):
    """A file, an array or a setting cannot be used."""


class OutOfMemory(Error, MemoryError):
    """The host or the GPU has too little memory."""


class DeviceError(Error, RuntimeError):
    """The GPU, its driver or the display has failed."""


ERRORS = {1: InputError, 2: InputError, 3: OutOfMemory, 4: DeviceError}

Sizes = c.c_int64 * MOST_AXES
Read = c.CFUNCTYPE(c.c_int, c.c_void_p, c.POINTER(c.c_int64), c.POINTER(c.c_int64), c.c_void_p)


class CArray(c.Structure):
    _fields_ = (
        ("data", c.c_void_p),
        ("memory", c.c_int),
        ("type", c.c_int),
        ("rank", c.c_int),
        ("shape", Sizes),
        ("strides", Sizes),
        ("axes", c.c_char_p),
        ("stream", c.c_void_p),
        ("index_to_world", c.POINTER(c.c_double)),
        ("in_millimetres", c.c_int),
        ("patient_oriented", c.c_int),
        ("read", Read),
        ("chunk", Sizes),
    )


class CCall(c.Structure):
    _fields_ = (
        ("words", c.POINTER(c.c_char_p)),
        ("word_count", c.c_size_t),
        ("arrays", c.POINTER(CArray)),
        ("array_count", c.c_size_t),
        ("cancel", c.POINTER(c.c_int)),
    )


class CResult(c.Structure):
    _fields_ = (("json", c.c_char_p), ("data", c.c_void_p * 2))


library = c.CDLL(str(pathlib.Path(__file__).with_name("libpitchlight.so.0")))
library.pitchlight_last_error.restype = c.c_char_p


def failure_of(status: int) -> Error | None:
    """Call it on the thread that got the status."""
    return ERRORS.get(status, Error)(library.pitchlight_last_error().decode(errors="replace")) if status else None


def check(status: int) -> None:
    if failure := failure_of(status):
        raise failure


def interruptibly(function: Any, cancel: c.c_int, *arguments: Any) -> None:
    """Python handles Ctrl+C only between calls into C, so the call is made on another thread."""
    failures: list[Error | None] = []
    done = threading.Event()

    def work() -> None:
        try:
            failures.append(failure_of(function(*arguments)))
        finally:
            done.set()

    worker = threading.Thread(target=work)
    try:
        worker.start()
        done.wait()
    finally:
        cancel.value = 1
        # It may still be reading the caller's arrays, so a second Ctrl+C waits too.
        while worker.ident is not None and not done.is_set():
            with contextlib.suppress(KeyboardInterrupt):
                done.wait()
    if failures[0]:
        raise failures[0]


class Result:
    """Owns what the library returns, for as long as an array refers to it."""

    def __init__(self) -> None:
        self.pointer = c.POINTER(CResult)()
        self._free = library.pitchlight_free

    def __del__(self) -> None:
        self._free(self.pointer)

    def json(self) -> Any:
        return json.loads(self.pointer.contents.json)

    def array(self, index: int, dtype: DTypeLike, shape: list[int]) -> NDArray[Any]:
        size = int(np.prod(shape, dtype=np.int64)) * np.dtype(dtype).itemsize
        memory: Any = (c.c_char * size).from_address(self.pointer.contents.data[index])
        memory.owner = self
        return np.frombuffer(memory, dtype).reshape(shape)

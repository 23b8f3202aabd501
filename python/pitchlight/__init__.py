"""Look at volumes: NumPy, CuPy, PyTorch, JAX and Zarr arrays, and every file that Pitchlight opens.

Arrays are indexed [z, y, x]. Keywords are the flags of the `pitchlight` program, with underscores.
"""

from ._arrays import Volume
from ._data import Mesh, measure, mesh, read
from ._drawing import Renderer, export, render
from ._library import DeviceError, Error, InputError, OutOfMemory
from ._picture import Picture
from ._viewing import Viewer, view

__all__ = [
    "DeviceError",
    "Error",
    "InputError",
    "Mesh",
    "OutOfMemory",
    "Picture",
    "Renderer",
    "Viewer",
    "Volume",
    "export",
    "measure",
    "mesh",
    "read",
    "render",
    "view",
]

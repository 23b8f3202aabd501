"""A picture that shows itself in a notebook."""

import struct
import zlib
from typing import Any

import numpy as np


class Picture(np.ndarray[Any, np.dtype[np.uint8]]):
    """uint8 [height, width, 4]: red, green, blue and alpha. In all else it is a NumPy array."""

    def _repr_png_(self) -> bytes | None:
        if self.dtype != np.uint8 or self.ndim != 3 or self.shape[2] != 4 or self.size == 0:
            return None

        def chunk(kind: bytes, content: bytes) -> bytes:
            return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

        height, width = self.shape[:2]
        rows = np.pad(np.asarray(self).reshape(height, -1), ((0, 0), (1, 0)))  # Each starts with its filter, 0.
        header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
        chunks = chunk(b"IHDR", header), chunk(b"IDAT", zlib.compress(rows.tobytes(), 3)), chunk(b"IEND", b"")
        return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)

#!/usr/bin/env python3
"""Times a 1080p picture of a 1024 cubed uint16 array in GPU memory, against the same by way of the host."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import cupy
import pitchlight
import torch

SIDE, ROUNDS = 1024, 7


def median_ms(to_array: Callable[[], Any]) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        pitchlight.render(to_array(), image=(1920, 1080), backend="cuda")
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def compare(name: str, array: Any, to_host: Callable[[], Any]) -> None:
    direct, by_host = median_ms(lambda: array), median_ms(to_host)
    print(f"{name}: {direct:.1f} ms, and {by_host:.0f} ms by way of the host, which is {by_host / direct:.0f} times as long")


def main() -> None:
    wave = cupy.sin(cupy.linspace(0, 25, SIDE, dtype=cupy.float32))
    array = (cupy.maximum(wave[:, None, None] + wave[:, None] + wave - 1, 0) * 30000).astype(cupy.uint16)
    tensor = torch.from_dlpack(array).clone()
    compare("CuPy", array, array.get)
    compare("PyTorch", tensor, tensor.cpu)


if __name__ == "__main__":
    main()

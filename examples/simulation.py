"""Shows a running simulation: waves in a box of 256 cubed, which stays on the GPU."""

import time

import cupy
import pitchlight

SIDE, STEPS_A_SECOND = 256, 60

z, y, x = cupy.indices((SIDE,) * 3, dtype=cupy.float32) / SIDE
now = cupy.exp(-400 * ((x - 0.4) ** 2 + (y - 0.55) ** 2 + (z - 0.5) ** 2))
before = now.copy()

with pitchlight.view(now, block=False, transfer="fire", channel_windows=[(0.003, 0.06)], view="anterior") as viewer:
    due = time.perf_counter()
    while viewer.is_open:
        around = sum(cupy.roll(now, shift, axis) for axis in range(3) for shift in (-1, 1))
        before, now = now, 2 * now - before + 0.1 * (around - 6 * now)
        viewer.update(now)
        due += 1 / STEPS_A_SECOND
        time.sleep(max(due - time.perf_counter(), 0))

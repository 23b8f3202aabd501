#!/usr/bin/env python3
"""Times `pitchlight measure` and `mesh` against SciPy and scikit-image, and checks that their answers agree.

Pitchlight's times run from its start to its last byte of output. The others start with the voxels in memory.
"""

import argparse
import json
import pathlib
import subprocess
import tempfile
import time
from typing import Any

import numpy as np
from scipy import ndimage
from skimage import measure

LEVEL = 170


def blobs(side: int) -> Any:
    """Random values 16 voxels apart, with straight slopes between them."""
    voxels = np.random.default_rng(1).integers(0, 256, [side // 16 + 1] * 3, dtype=np.uint8)
    for axis in range(3):
        voxels = np.moveaxis(voxels, axis, 0)
        wider = np.empty((side, *voxels.shape[1:]), np.uint8)
        for index in range(side):
            part = index % 16 / 16
            wider[index] = voxels[index // 16] * (1 - part) + voxels[index // 16 + 1] * part
        voxels = np.moveaxis(wider, 0, axis)
    return np.ascontiguousarray(voxels)


def timed(words: list[Any]) -> tuple[float, str]:
    start = time.perf_counter()
    out = subprocess.run([str(word) for word in words], check=True, stdout=subprocess.PIPE, text=True).stdout
    return time.perf_counter() - start, out


def compare_parts(program: str, path: pathlib.Path, voxels: Any) -> None:
    ours, out = timed([program, "measure", path, "--threshold", f"{LEVEL}:", "--json"])
    start = time.perf_counter()
    labels, count = ndimage.label(voxels >= LEVEL)
    labelling = time.perf_counter() - start
    # On the labelled voxels alone, which is many times as fast as SciPy's functions on the whole volume.
    places = np.nonzero(labels)
    own, values, ids = labels[places], voxels[places], np.arange(1, count + 1)
    sizes = np.bincount(own)[1:]
    means = ndimage.mean(values, own, ids)
    for statistic in (ndimage.standard_deviation, ndimage.minimum, ndimage.maximum):
        statistic(values, own, ids)
    for coordinates in places:
        ndimage.mean(coordinates, own, ids)
    theirs = time.perf_counter() - start
    found = sorted((row["voxels"], row["mean"]) for row in json.loads(out))
    np.testing.assert_allclose(found, sorted(zip(sizes, means)))
    print(f"{count} parts: Pitchlight {ours:.2f} s, SciPy {theirs:.2f} s ({labelling:.2f} s to label), {theirs / ours:.1f} times")


def compare_meshes(program: str, path: pathlib.Path, voxels: Any) -> None:
    ply = path.with_suffix(".ply")
    ours, _ = timed([program, "mesh", path, "--iso-value", LEVEL - 0.5, "-o", ply])
    start = time.perf_counter()
    _, triangles, _, _ = measure.marching_cubes(voxels, LEVEL - 0.5)
    theirs = time.perf_counter() - start
    with ply.open("rb") as file:
        count = int(next(line for line in file if line.startswith(b"element face")).split()[-1])
    # Pitchlight also closes the surface at the volume's faces.
    np.testing.assert_allclose(count, len(triangles), rtol=0.15)
    print(f"{count} triangles, to {len(triangles)}: Pitchlight {ours:.2f} s, scikit-image {theirs:.2f} s, {theirs / ours:.1f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--side", type=int, default=1024, help="a multiple of 16")
    args = parser.parse_args()
    voxels = blobs(args.side)
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder) / "blobs.npy"
        np.save(path, voxels)
        compare_parts(args.program, path, voxels)
        compare_meshes(args.program, path, voxels)


if __name__ == "__main__":
    main()

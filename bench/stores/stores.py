#!/usr/bin/env python3
"""Makes large Zarr stores for `pitchlight bench --store`, and times TensorStore and the disk on them.

It needs NumPy and TensorStore, so that the stores come from another program's writer.
"""

import argparse
import concurrent.futures
import itertools
import json
import os
import pathlib
import time
from typing import Any

import numpy as np
import tensorstore as ts

CHUNK_SIDE = 64
BLOSC = {"name": "blosc", "configuration": {"cname": "zstd", "clevel": 1, "shuffle": "shuffle", "typesize": 2}}


def create_array(folder: pathlib.Path, shape: list[int], shard_side: int) -> Any:
    sharding = {"chunk_shape": [CHUNK_SIDE] * 3, "codecs": [{"name": "bytes", "configuration": {"endian": "little"}}, BLOSC]}
    metadata = {
        "shape": shape,
        "data_type": "uint16",
        "dimension_names": ["z", "y", "x"],
        "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [shard_side] * 3}},
        "codecs": [{"name": "sharding_indexed", "configuration": sharding}],
    }
    spec = {"driver": "zarr3", "kvstore": {"driver": "file", "path": str(folder)}, "metadata": metadata}
    return ts.open({**spec, "context": {"file_io_sync": False}}, create=True).result()


def write_levels(folder: pathlib.Path, count: int) -> None:
    datasets = [
        {
            "path": str(level),
            "coordinateTransformations": [
                {"type": "scale", "scale": [2.0**level] * 3},
                {"type": "translation", "translation": [(2.0**level - 1) / 2] * 3},
            ],
        }
        for level in range(count)
    ]
    multiscale = {"axes": [{"name": name, "type": "space"} for name in "zyx"], "datasets": datasets}
    attributes = {"ome": {"version": "0.5", "multiscales": [multiscale]}}
    (folder / "zarr.json").write_text(json.dumps({"zarr_format": 3, "node_type": "group", "attributes": attributes}))


def halved(voxels: Any) -> Any:
    z, y, x = (side // 2 for side in voxels.shape)
    sums = voxels[0::2].astype(np.uint32) + voxels[1::2]
    sums = sums[:, 0::2] + sums[:, 1::2]
    return ((sums[:, :, 0::2] + sums[:, :, 1::2] + 4) // 8).astype(np.uint16).reshape(z, y, x)


def noisy(scan: Any, seed: int) -> Any:
    """A scan of bytes as 12 bits. The new ones are noise, as a detector's are, so it does not compress unduly."""
    return scan.astype(np.uint16) * 16 + np.random.default_rng(seed).integers(0, 16, scan.shape, dtype=np.uint8)


def tiled(tile: Any, side: int) -> Any:
    return np.tile(tile, [-(-side // length) for length in tile.shape])[:side, :side, :side]


def make_terabyte(folder: pathlib.Path, scan: Any) -> None:
    """8192 voxels a side. Each level has one real shard, and the others are hard links to it."""
    side, levels = 8192, 8
    tile = noisy(scan, 0)
    for level in range(levels):
        shard_side = min(256, side >> level)
        array = folder / str(level)
        create_array(array, [side >> level] * 3, shard_side)[:shard_side, :shard_side, :shard_side] = tiled(tile, shard_side)
        for z, y, x in itertools.product(range((side >> level) // shard_side), repeat=3):
            if (z, y, x) != (0, 0, 0):
                (array / f"c/{z}/{y}").mkdir(parents=True, exist_ok=True)
                os.link(array / "c/0/0/0", array / f"c/{z}/{y}/{x}")
        if level + 1 < levels:
            tile = halved(tile)
    write_levels(folder, levels)


def make_distinct(folder: pathlib.Path, scan: Any, shape: list[int], levels: int) -> None:
    """Each shard has noise of its own, so no two chunks are alike."""
    side = 256
    block = tiled(scan, side)
    arrays = [create_array(folder / str(level), [length >> level for length in shape], side) for level in range(levels)]
    in_memory = {level: np.empty(arrays[level].shape, np.uint16) for level in range(1, levels)}

    def write(numbered: tuple[int, tuple[int, ...]]) -> None:
        voxels = noisy(block, numbered[0])
        for level in range(levels):
            place = tuple(slice(start >> level, (start + side) >> level) for start in numbered[1])
            (in_memory[level] if level > 0 else arrays[0])[place] = voxels
            if level + 1 < levels:
                voxels = halved(voxels)

    with concurrent.futures.ThreadPoolExecutor() as threads:
        list(threads.map(write, enumerate(itertools.product(*(range(0, length, side) for length in shape)))))
    for level, voxels in in_memory.items():
        arrays[level][...] = voxels
    write_levels(folder, levels)


def time_tensorstore(folder: pathlib.Path) -> None:
    start = time.perf_counter()
    voxels = ts.open({"driver": "zarr3", "kvstore": {"driver": "file", "path": str(folder / "0")}}).result().read().result()
    print(f"TensorStore, into host memory: {voxels.nbytes / (time.perf_counter() - start) / 1e9:.2f} GB/s")


def forget(folder: pathlib.Path) -> list[pathlib.Path]:
    """Drops a store's files from the page cache, and returns them."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    for path in files:
        with path.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    return files


def time_disk(folder: pathlib.Path) -> None:
    files = forget(folder / "0")
    start = time.perf_counter()
    with concurrent.futures.ThreadPoolExecutor(16) as threads:
        size = sum(threads.map(lambda path: len(path.read_bytes()), files))
    seconds = time.perf_counter() - start
    print(f"The disk, cold: {size / 1e9:.1f} GB of files in {seconds:.1f} s, {size / seconds / 1e9:.2f} GB/s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["terabyte", "distinct", "tensorstore", "disk", "forget"])
    parser.add_argument("store", type=pathlib.Path)
    parser.add_argument("--scan", type=pathlib.Path, help="a .npy file of bytes, whose sides are 128 or 256")
    parser.add_argument("--shape", type=int, nargs=3, default=[1024] * 3, help="z, y and x, in multiples of 256")
    parser.add_argument("--levels", type=int, default=1)
    args = parser.parse_args()
    if args.job in ("terabyte", "distinct") and args.scan is None:
        parser.error("making a store needs --scan")
    if args.job == "terabyte":
        make_terabyte(args.store, np.load(args.scan))
    elif args.job == "distinct":
        make_distinct(args.store, np.load(args.scan), args.shape, args.levels)
    elif args.job == "tensorstore":
        time_tensorstore(args.store)
    elif args.job == "disk":
        time_disk(args.store)
    else:
        forget(args.store)


if __name__ == "__main__":
    main()

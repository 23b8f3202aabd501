"""Fills a 3D texture from the host and from the device with CuPy, and reads it back."""

import cupy  # type: ignore[import-not-found]
import numpy  # type: ignore[import-not-found]
from cupy.cuda import runtime, texture  # type: ignore[import-not-found]

WIDTH, HEIGHT, DEPTH = 61, 50, 40

voxels = numpy.arange(WIDTH * HEIGHT * DEPTH, dtype="float32").reshape(DEPTH, HEIGHT, WIDTH)
channel = texture.ChannelFormatDescriptor(32, 0, 0, 0, runtime.cudaChannelFormatKindFloat)
array = texture.CUDAarray(channel, WIDTH, HEIGHT, DEPTH)
array.copy_from(voxels)
array.copy_from(cupy.asarray(voxels))
sampler = texture.TextureObject(
    texture.ResourceDescriptor(runtime.cudaResourceTypeArray, cuArr=array),
    texture.TextureDescriptor(
        (runtime.cudaAddressModeClamp,) * 3,
        runtime.cudaFilterModeLinear,
        runtime.cudaReadModeElementType,
    ),
)
back = numpy.zeros_like(voxels)
array.copy_to(back)
runtime.deviceSynchronize()
raise SystemExit(0 if (back == voxels).all() else 3)

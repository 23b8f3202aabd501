"""Sends volumes from PyTorch to a 3D texture and back, with pinned memory, streams and a graph."""

import cupy  # type: ignore[import-not-found]
import torch  # type: ignore[import-not-found]
from cupy.cuda import runtime, texture  # type: ignore[import-not-found]

WIDTH, HEIGHT, DEPTH = 61, 50, 40

channel = texture.ChannelFormatDescriptor(32, 0, 0, 0, runtime.cudaChannelFormatKindFloat)
array = texture.CUDAarray(channel, WIDTH, HEIGHT, DEPTH)
sampler = texture.TextureObject(
    texture.ResourceDescriptor(runtime.cudaResourceTypeArray, cuArr=array),
    texture.TextureDescriptor((runtime.cudaAddressModeClamp,) * 3, runtime.cudaFilterModeLinear),
)
read = cupy.RawKernel(
    """extern "C" __global__ void read(cudaTextureObject_t volume, float* out) {
      out[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] =
          tex3D<float>(volume, threadIdx.x + 0.5f, blockIdx.x + 0.5f, blockIdx.y + 0.5f);
    }""",
    "read",
)

side = torch.cuda.Stream()
for _ in range(4):
    host = torch.rand(DEPTH, HEIGHT, WIDTH).pin_memory()
    with torch.cuda.stream(side):
        volume = host.to("cuda", non_blocking=True)
    torch.cuda.current_stream().wait_stream(side)
    volume.record_stream(torch.cuda.current_stream())
    smooth = torch.nn.functional.avg_pool3d(volume[None], 3, 1, 1)[0].contiguous()
    array.copy_from(cupy.asarray(smooth))
    back = torch.empty_like(smooth)
    read((HEIGHT, DEPTH), (WIDTH,), (sampler, cupy.asarray(back)))
    if not torch.equal(back, smooth):
        raise SystemExit(3)

graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    back.copy_(smooth * 2)
graph.replay()
raise SystemExit(0 if torch.equal(back.cpu(), smooth.cpu() * 2) else 4)

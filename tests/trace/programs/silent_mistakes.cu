// traced_silent NAME wrong|right: one mistake that needs more than a call's own numbers to be seen, or its
// corrected form. Results go unchecked and nothing is freed, as in the programs that these are modelled on.
#include <cuda.h>

#include <algorithm>

#include "tests/trace/programs/volume_program.cuh"

namespace {

cudaMemcpy3DParms in_bytes_if(bool wrong, cudaMemcpy3DParms p) {
  if (wrong) p.extent.width = row;
  return p;
}

void both_in_bytes(float* data, bool wrong) {
  copy(in_bytes_if(wrong, upload(packed(data), make_array({wrong ? row : width, height, depth}))));
}

void upload_slabs(float* data, cudaArray_t array, size_t slices, bool rounds_down) {
  constexpr size_t slab = 16;
  for (size_t z = 0; z + (rounds_down ? slab : 1) <= slices; z += slab) {
    cudaMemcpy3DParms p = upload(packed(data), array);
    p.srcPos.z = p.dstPos.z = z;
    p.extent.depth = std::min(slab, slices - z);
    copy(p);
  }
}

void last_slab(float* data, bool wrong) {
  cudaArray_t array = make_array();
  upload_slabs(data, array, depth, wrong);
  resample<<<grid, block>>>(make_texture(array), make_pitched(), 0.5F);
}

void last_layers(float* data, bool wrong) {
  cudaArray_t array = make_array(elements, cudaArrayLayered);
  upload_slabs(data, array, depth, wrong);
  cudaTextureDesc description = clamped();
  description.normalizedCoords = 1;
  description.addressMode[2] = cudaAddressModeWrap;  // Layers have no address mode.
  make_texture(array, description);
}

void memset_in_elements(float* /*data*/, bool wrong) {
  cudaMemset3D(make_pitched(), 0, wrong ? elements : bytes);
}

void position_in_elements(float* data, bool wrong) {
  cudaMemcpy3DParms p = between(make_pitched(data), make_pitched());
  p.srcPos = make_cudaPos(wrong ? 5 : 5 * sizeof(float), 3, 2);
  p.extent = make_cudaExtent(20 * sizeof(float), 9, 8);
  copy(p);
}

void host_ysize(float* data, bool wrong) {
  cudaMemcpy3DParms p = upload(packed(data), make_array());
  if (wrong) p.srcPtr.ysize = width;
  copy(p);
}

void short_host_buffer(float* /*data*/, bool wrong) {
  std::vector<float> data(width * height * (wrong ? depth - 1 : depth));
  copy(upload(packed(data.data()), make_array()));
}

void short_small_buffer(float* /*data*/, bool wrong) {
  constexpr cudaExtent size{15, 9, 7};
  std::vector<float> data(size.width * size.height * (wrong ? size.depth - 1 : size.depth));
  cudaMemcpy3DParms p =
      upload(make_cudaPitchedPtr(data.data(), size.width * sizeof(float), size.width, size.height),
             make_array(size));
  p.extent = size;
  copy(p);
}

void kernel_race(float* /*data*/, bool wrong) {
  const cudaPitchedPtr volume = make_pitched();
  cudaMemset3D(volume, 0, bytes);
  cudaDeviceSynchronize();
  cudaStream_t producer = make_stream(), consumer = make_stream();
  fill_slices<<<grid, block, 0, producer>>>(static_cast<float*>(volume.ptr), volume.pitch, 0, depth);
  if (!wrong) order(producer, consumer);
  copy(upload(volume, make_array()), consumer);
}

void copy_race(float* data, bool wrong) {
  const cudaPitchedPtr volume = make_pitched();
  cudaStream_t producer = make_stream();
  copy(between(packed(make_pinned(data)), volume), producer);
  if (!wrong) cudaStreamSynchronize(producer);
  copy(upload(volume, make_array()));
}

void pinned_rewritten(float* data, bool wrong) {
  float* staging = make_pinned(data);
  cudaArray_t array = make_array();
  cudaStream_t stream = make_stream();
  cudaEvent_t copied = nullptr;
  cudaEventCreate(&copied);
  for (size_t z = 0; z < depth; ++z) {
    if (!wrong) cudaEventSynchronize(copied);
    std::copy_n(data + z * width * height, width * height, staging);
    cudaMemcpy3DParms p = upload(packed(staging), array);
    p.dstPos.z = z;
    p.extent.depth = 1;
    copy(p, stream);
    cudaEventRecord(copied, stream);
  }
}

void third_axis(float* data, bool wrong) {
  cudaTextureDesc description = clamped();
  description.normalizedCoords = 1;
  if (wrong) description.addressMode[2] = {};
  make_texture(make_array(data), description);
}

void graph_node(float* data, bool wrong) {
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  const cudaMemcpy3DParms p = in_bytes_if(wrong, upload(packed(make_pinned(data)), make_array()));
  cudaGraphNode_t node = nullptr;
  cudaGraphAddMemcpyNode(&node, graph, nullptr, 0, &p);
  run(graph);
}

void recorded_graph(float* data, bool wrong) {
  cudaMemcpy3DParms p = upload(make_pitched(data), make_array());
  if (wrong) p.srcPtr.pitch = row;
  cudaStream_t stream = make_stream();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  copy(p, stream);
  cudaGraph_t graph = nullptr;
  if (cudaStreamEndCapture(stream, &graph) != cudaSuccess) std::abort();
  run(graph);
}

void peer(float* data, bool wrong) {
  cudaMemcpy3DPeerParms p{};
  p.srcPtr = make_pitched(data);
  p.dstArray = make_array();
  p.extent = wrong ? bytes : elements;
  cudaMemcpy3DPeer(&p);
}

#if CUDA_VERSION >= 13000
void batch(float* data, bool wrong) {
  const cudaPitchedPtr volume = make_pitched(data);
  std::array<cudaMemcpy3DBatchOp, 2> copies{};
  for (cudaMemcpy3DBatchOp& op : copies) {
    op.src.type = cudaMemcpyOperandTypePointer;
    op.src.op.ptr = {volume.ptr, volume.pitch / sizeof(float), height, {}};
    op.dst.type = cudaMemcpyOperandTypeArray;
    op.dst.op.array.array = make_array();
    op.extent = elements;
    op.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  }
  if (wrong) copies[1].src.op.ptr.rowLength = width;
  cudaMemcpy3DBatchAsync(copies.size(), copies.data(), 0, make_stream());
}
#endif

void normalized_format(float* /*data*/, bool wrong) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<cudaChannelFormatKindUnsignedNormalized16X2>();
  cudaArray_t array = nullptr;
  cudaMalloc3DArray(&array, &format, elements);
  copy(in_bytes_if(wrong, upload(make_pitched(), array)));
}

void mipmap_level(float* data, bool wrong) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMipmappedArray_t mipmap = nullptr;
  cudaMallocMipmappedArray(&mipmap, &format, make_cudaExtent(2 * width, 2 * height, 2 * depth), 3);
  cudaArray_t level = nullptr;
  cudaGetMipmappedArrayLevel(&level, mipmap, 1);
  upload_slabs(data, level, depth, wrong);
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeMipmappedArray;
  resource.res.mipmap.mipmap = mipmap;
  cudaTextureDesc description = clamped();
  description.normalizedCoords = 1;
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
}

// The copy reads across two mappings, of which the wrong form leaves one out.
void virtual_memory(float* /*data*/, bool wrong) {
  cudaArray_t array = make_array();
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  size_t granule = 0;
  cuMemGetAllocationGranularity(&granule, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
  CUdeviceptr start = 0;
  cuMemAddressReserve(&start, 2 * granule, 0, 0, 0);
  const size_t mapped = wrong ? granule : 2 * granule;
  for (size_t offset = 0; offset < mapped; offset += granule) {
    CUmemGenericAllocationHandle piece = 0;
    cuMemCreate(&piece, granule, &properties, 0);
    cuMemMap(start + offset, granule, 0, piece, 0);
  }
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  cuMemSetAccess(start, mapped, &access, 1);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto* last_slice = reinterpret_cast<float*>(start + granule - row * height);
  // As a node that never runs, so that nothing reads what is not mapped.
  const cudaMemcpy3DParms p = upload(packed(last_slice), array);
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  cudaGraphNode_t node = nullptr;
  cudaGraphAddMemcpyNode(&node, graph, nullptr, 0, &p);
  if (!wrong) copy(p);
}

__global__ void double_packed(float* data, int columns, int rows, int slices) {
  const uint3 at = voxel();
  if (at.x < columns && at.y < rows && at.z < slices) data[(at.z * rows + at.y) * columns + at.x] *= 2;
}

void kernel_without_pitch(float* data, bool wrong) {
  const cudaPitchedPtr volume = make_pitched(data);
  const size_t columns = wrong ? width : volume.pitch / sizeof(float);
  double_packed<<<grid, block>>>(static_cast<float*>(volume.ptr), static_cast<int>(columns), height, depth);
}

}  // namespace

int main(int argc, char** argv) {
  return run_named(argc, argv,
                   {{"both-in-bytes", both_in_bytes},
                    {"last-slab", last_slab},
                    {"last-layers", last_layers},
                    {"memset-in-elements", memset_in_elements},
                    {"position-in-elements", position_in_elements},
                    {"host-ysize", host_ysize},
                    {"short-host-buffer", short_host_buffer},
                    {"short-small-buffer", short_small_buffer},
                    {"kernel-race", kernel_race},
                    {"copy-race", copy_race},
                    {"pinned-rewritten", pinned_rewritten},
                    {"third-axis", third_axis},
                    {"graph-node", graph_node},
                    {"recorded-graph", recorded_graph},
                    {"peer", peer},
#if CUDA_VERSION >= 13000
                    {"batch", batch},
#endif
                    {"normalized-format", normalized_format},
                    {"mipmap-level", mipmap_level},
                    {"virtual-memory", virtual_memory},
                    {"kernel-without-pitch", kernel_without_pitch}});
}

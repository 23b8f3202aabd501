#include "cuda/trace/injection/decoders.hpp"

#define CALL(name) CUPTI_DRIVER_TRACE_CBID_##name
// A call in its blocking form and on a stream, each also with a per-thread default stream.
#define EACH_FORM(what, blocking, queued, ...)                                              \
  decode<blocking##_params>(d, what, {CALL(blocking), CALL(blocking##_ptds)}, __VA_ARGS__); \
  decode<queued##_params>(d, what, {CALL(queued), CALL(queued##_ptsz)}, __VA_ARGS__)

namespace pitchlight::trace {
namespace {

using copy3d::Kind;

Place place_of(CUmemorytype type, const void* host, CUdeviceptr device, CUarray array) {
  if (type == CU_MEMORYTYPE_ARRAY) return {.array = address_of(array)};
  return {.pointer = type == CU_MEMORYTYPE_HOST ? address_of(host) : address_of(device)};
}

// For CUDA_MEMCPY2D, CUDA_MEMCPY3D and CUDA_MEMCPY3D_PEER.
void strided(Event& event, const auto* p) {
  if (p == nullptr) return;
  transfer(event, Shape::rows, place_of(p->srcMemoryType, p->srcHost, p->srcDevice, p->srcArray),
           place_of(p->dstMemoryType, p->dstHost, p->dstDevice, p->dstArray), {p->WidthInBytes, p->Height, 1},
           Kind::inferred);
  event.src.pitch = p->srcPitch;
  event.dst.pitch = p->dstPitch;
  event.src.position = {p->srcXInBytes, p->srcY, 0};
  event.dst.position = {p->dstXInBytes, p->dstY, 0};
  if constexpr (requires { p->Depth; }) {
    event.shape = Shape::volume;
    event.src.ysize = p->srcHeight;
    event.dst.ysize = p->dstHeight;
    event.src.position.z = p->srcZ;
    event.dst.position.z = p->dstZ;
    event.extent.z = p->Depth;
  }
  if constexpr (requires { p->srcContext; }) event.family = Family::peer;
}

void copy_node(const CUDA_MEMCPY3D* node, Event& event) {
  event.in_graph = true;
  strided(event, node);
}

void add_copies(Decoders& d) {
  constexpr What copy = What::copy;
  EACH_FORM(copy, cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2,
            [](auto& a, Event& e) { flat(e, a.srcHost, a.dstDevice, a.ByteCount, Kind::host_to_device); });
  EACH_FORM(copy, cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2,
            [](auto& a, Event& e) { flat(e, a.srcDevice, a.dstHost, a.ByteCount, Kind::device_to_host); });
  EACH_FORM(copy, cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2, [](auto& a, Event& e) {
    flat(e, a.srcDevice, a.dstDevice, a.ByteCount, Kind::device_to_device);
  });
  EACH_FORM(copy, cuMemcpy, cuMemcpyAsync,
            [](auto& a, Event& e) { flat(e, a.src, a.dst, a.ByteCount, Kind::inferred); });
  EACH_FORM(copy, cuMemcpyPeer, cuMemcpyPeerAsync, [](auto& a, Event& e) {
    flat(e, a.srcDevice, a.dstDevice, a.ByteCount, Kind::inferred);
    e.family = Family::peer;
  });
  const auto described = [](auto& a, Event& e) { strided(e, a.pCopy); };
  EACH_FORM(copy, cuMemcpy2D_v2, cuMemcpy2DAsync_v2, described);
  decode<cuMemcpy2D_v2_params>(d, copy, {CALL(cuMemcpy2DUnaligned_v2), CALL(cuMemcpy2DUnaligned_v2_ptds)},
                               described);
  EACH_FORM(copy, cuMemcpy3D_v2, cuMemcpy3DAsync_v2, described);
  EACH_FORM(copy, cuMemcpy3DPeer, cuMemcpy3DPeerAsync, described);
#if CUDA_VERSION >= 13000
  decode_many<cuMemcpyBatchAsync_v2_params>(
      d, copy, {CALL(cuMemcpyBatchAsync_v2), CALL(cuMemcpyBatchAsync_v2_ptsz)}, flat_batch);
  decode_many<cuMemcpy3DBatchAsync_v2_params>(
      d, copy, {CALL(cuMemcpy3DBatchAsync_v2), CALL(cuMemcpy3DBatchAsync_v2_ptsz)}, volume_batch);
#endif
}

template <std::uint64_t ElementBytes>
constexpr auto fill_elements = [](auto& a, Event& e) {
  if constexpr (requires { a.N; }) {
    fill_rows(e, Shape::flat, {a.dstDevice}, {a.N * ElementBytes, 1, 1});
  } else {
    fill_rows(e, Shape::rows, {a.dstDevice, 0, a.dstPitch}, {a.Width * ElementBytes, a.Height, 1});
  }
};

void add_fills(Decoders& d) {
  EACH_FORM(What::fill, cuMemsetD8_v2, cuMemsetD8Async, fill_elements<1>);
  EACH_FORM(What::fill, cuMemsetD16_v2, cuMemsetD16Async, fill_elements<2>);
  EACH_FORM(What::fill, cuMemsetD32_v2, cuMemsetD32Async, fill_elements<4>);
  EACH_FORM(What::fill, cuMemsetD2D8_v2, cuMemsetD2D8Async, fill_elements<1>);
  EACH_FORM(What::fill, cuMemsetD2D16_v2, cuMemsetD2D16Async, fill_elements<2>);
  EACH_FORM(What::fill, cuMemsetD2D32_v2, cuMemsetD2D32Async, fill_elements<4>);
}

void add_graph_nodes(Decoders& d) {
  const auto node = [](auto& a, Event& e) { copy_node(a.copyParams, e); };
  decode<cuGraphAddMemcpyNode_params>(d, What::copy, {CALL(cuGraphAddMemcpyNode)}, node);
  decode<cuGraphExecMemcpyNodeSetParams_params>(d, What::copy, {CALL(cuGraphExecMemcpyNodeSetParams)}, node);
  decode<cuGraphMemcpyNodeSetParams_params>(d, What::copy, {CALL(cuGraphMemcpyNodeSetParams)},
                                            [](auto& a, Event& e) { copy_node(a.nodeParams, e); });
  const auto fill = [](auto& a, Event& e) { fill_node(a.memsetParams, e); };
  decode<cuGraphAddMemsetNode_params>(d, What::fill, {CALL(cuGraphAddMemsetNode)}, fill);
  decode<cuGraphExecMemsetNodeSetParams_params>(d, What::fill, {CALL(cuGraphExecMemsetNodeSetParams)}, fill);
  decode<cuGraphMemsetNodeSetParams_params>(d, What::fill, {CALL(cuGraphMemsetNodeSetParams)},
                                            [](auto& a, Event& e) { fill_node(a.nodeParams, e); });
#if CUDA_VERSION >= 12030
  const auto any_node = [](auto& a, const Event& blank, std::vector<Event>& events) {
    if (a.nodeParams == nullptr) return;
    if (a.nodeParams->type == CU_GRAPH_NODE_TYPE_MEMCPY)
      copy_node(&a.nodeParams->memcpy.copyParams, events.emplace_back(blank));
    if (a.nodeParams->type == CU_GRAPH_NODE_TYPE_MEMSET)
      fill_node(&a.nodeParams->memset, events.emplace_back(blank));
  };
  decode_many<cuGraphAddNode_params>(d, What::copy, {CALL(cuGraphAddNode)}, any_node);
  decode_many<cuGraphAddNode_v2_params>(d, What::copy, {CALL(cuGraphAddNode_v2)}, any_node);
  decode_many<cuGraphNodeSetParams_params>(d, What::copy, {CALL(cuGraphNodeSetParams)}, any_node);
  decode_many<cuGraphExecNodeSetParams_params>(d, What::copy, {CALL(cuGraphExecNodeSetParams)}, any_node);
#endif
}

}  // namespace

void add_driver_copies(Decoders& decoders) {
  add_copies(decoders);
  add_fills(decoders);
  add_graph_nodes(decoders);
}

}  // namespace pitchlight::trace

#include "cuda/trace/injection/decoders.hpp"

#define CALL(name) CUPTI_RUNTIME_TRACE_CBID_##name
// A call in its four forms: blocking or on a stream, and each with a per-thread default stream.
#define EACH_FORM(what, name, version, ...)                                                     \
  decode<name##_##version##_params>(d, what, {CALL(name##_##version), CALL(name##_ptds_v7000)}, \
                                    __VA_ARGS__);                                               \
  decode<name##Async_##version##_params>(                                                       \
      d, what, {CALL(name##Async_##version), CALL(name##Async_ptsz_v7000)}, __VA_ARGS__)

namespace pitchlight::trace {
namespace {

using copy3d::Space;

copy3d::Format format_of(const cudaChannelFormatDesc* channels) {
  if (channels == nullptr) return {.bits = 0};
  const cudaChannelFormatKind kind = channels->f;
  copy3d::Format format{static_cast<copy3d::Number>(kind), static_cast<std::uint64_t>(channels->x), 0};
  if (kind >= cudaChannelFormatKindUnsignedNormalized8X1 &&
      kind <= cudaChannelFormatKindSignedNormalized16X4) {
    format.number = kind < cudaChannelFormatKindSignedNormalized8X1 ? copy3d::Number::unsigned_integer
                                                                    : copy3d::Number::signed_integer;
  } else if (channels->x == 10 && channels->w == 2) {
    return {copy3d::Number::unsigned_integer, 32};
  } else if (kind > cudaChannelFormatKindFloat) {
    return {.bits = 0};
  }
  for (const int bits : {channels->x, channels->y, channels->z, channels->w})
    format.channels += bits != 0 ? 1 : 0;
  return format;
}

Place place_of(cudaArray_const_t array, const cudaPitchedPtr& linear, const cudaPos& at) {
  return {address_of(linear.ptr),
          address_of(array),
          linear.pitch,
          linear.ysize,
          {at.x, at.y, at.z},
          false,
          false,
          linear.xsize};
}

Place place_of(cudaArray_const_t array, std::size_t x, std::size_t y) {
  return {.array = address_of(array), .position = {x, y, 0}};
}

// For cudaMemcpy3DParms and cudaMemcpy3DPeerParms.
void volume(Event& event, const auto* p) {
  if (p == nullptr) return;
  transfer(event, Shape::volume, place_of(p->srcArray, p->srcPtr, p->srcPos),
           place_of(p->dstArray, p->dstPtr, p->dstPos), {p->extent.width, p->extent.height, p->extent.depth},
           copy3d::Kind::inferred);
  event.units = copy3d::Api::runtime;
  if constexpr (requires { p->kind; }) {
    event.kind = static_cast<copy3d::Kind>(p->kind);
  } else {
    event.family = Family::peer;
  }
}

void copy_node(const cudaMemcpy3DParms* node, Event& event) {
  event.in_graph = true;
  volume(event, node);
}

void describe(Event& event, const auto& arguments) {
  event.format = format_of(arguments.desc);
  event.extent = {arguments.extent.width, arguments.extent.height, arguments.extent.depth};
  event.layered = (arguments.flags & (cudaArrayLayered | cudaArrayCubemap)) != 0;
}

void add_allocations(Decoders& d) {
  constexpr What allocate = What::allocate;
  decode<cudaMalloc_v3020_params>(d, allocate, {CALL(cudaMalloc_v3020)},
                                  [](auto& a, Event& e) { linear(e, a.devPtr, a.size, Space::device); });
  decode<cudaMallocHost_v3020_params>(d, allocate, {CALL(cudaMallocHost_v3020), CALL(cudaHostAlloc_v3020)},
                                      [](auto& a, Event& e) { linear(e, a.ptr, a.size, Space::pinned); });
  decode<cudaMallocPitch_v3020_params>(d, allocate, {CALL(cudaMallocPitch_v3020)}, [](auto& a, Event& e) {
    if (e.status != 0) return;
    e.pitch = *a.pitch;
    e.extent = {a.width, a.height, 1};
    linear(e, a.devPtr, e.pitch * a.height, Space::device);
  });
  decode<cudaMalloc3D_v3020_params>(d, allocate, {CALL(cudaMalloc3D_v3020)}, [](auto& a, Event& e) {
    if (e.status != 0) return;
    e.pitch = a.pitchedDevPtr->pitch;
    e.extent = {a.extent.width, a.extent.height, a.extent.depth};
    linear(e, &a.pitchedDevPtr->ptr, e.pitch * a.extent.height * a.extent.depth, Space::device);
  });
  decode<cudaFree_v3020_params>(d, What::release, {CALL(cudaFree_v3020), CALL(cudaFreeHost_v3020)},
                                [](auto& a, Event& e) { e.handle = address_of(a.devPtr); });
  decode<cudaMallocArray_v3020_params>(d, What::allocate_array, {CALL(cudaMallocArray_v3020)},
                                       [](auto& a, Event& e) {
                                         e.handle = result_of(a.array, e);
                                         e.format = format_of(a.desc);
                                         e.extent = {a.width, a.height, 0};
                                       });
  decode<cudaMalloc3DArray_v3020_params>(d, What::allocate_array, {CALL(cudaMalloc3DArray_v3020)},
                                         [](auto& a, Event& e) {
                                           e.handle = result_of(a.array, e);
                                           describe(e, a);
                                         });
  decode<cudaMallocMipmappedArray_v5000_params>(
      d, What::allocate_array, {CALL(cudaMallocMipmappedArray_v5000)}, [](auto& a, Event& e) {
        e.handle = result_of(a.mipmappedArray, e);
        describe(e, a);
      });
  decode<cudaGetMipmappedArrayLevel_v5000_params>(
      d, What::array_level, {CALL(cudaGetMipmappedArrayLevel_v5000)}, [](auto& a, Event& e) {
        e.handle = result_of(a.levelArray, e);
        e.parent = address_of(a.mipmappedArray);
        e.serial = a.level;
      });
  decode<cudaFreeArray_v3020_params>(d, What::release_array,
                                     {CALL(cudaFreeArray_v3020), CALL(cudaFreeMipmappedArray_v5000)},
                                     [](auto& a, Event& e) { e.handle = address_of(a.array); });
}

void add_copies(Decoders& d) {
  constexpr What copy = What::copy;
  EACH_FORM(copy, cudaMemcpy, v3020, [](auto& a, Event& e) { flat(e, a.src, a.dst, a.count, a.kind); });
  EACH_FORM(copy, cudaMemcpyToSymbol, v3020, [](auto& a, Event& e) {
    flat(e, a.src, a.symbol, a.count, a.kind);
    e.family = Family::symbol;
  });
  EACH_FORM(copy, cudaMemcpyFromSymbol, v3020, [](auto& a, Event& e) {
    flat(e, a.symbol, a.dst, a.count, a.kind);
    e.family = Family::symbol;
  });
  EACH_FORM(copy, cudaMemcpy2D, v3020, [](auto& a, Event& e) {
    transfer(e, Shape::rows, {address_of(a.src), 0, a.spitch}, {address_of(a.dst), 0, a.dpitch},
             {a.width, a.height, 1}, a.kind);
  });
  EACH_FORM(copy, cudaMemcpy2DToArray, v3020, [](auto& a, Event& e) {
    transfer(e, Shape::rows, {address_of(a.src), 0, a.spitch}, place_of(a.dst, a.wOffset, a.hOffset),
             {a.width, a.height, 1}, a.kind);
  });
  EACH_FORM(copy, cudaMemcpy2DFromArray, v3020, [](auto& a, Event& e) {
    transfer(e, Shape::rows, place_of(a.src, a.wOffset, a.hOffset), {address_of(a.dst), 0, a.dpitch},
             {a.width, a.height, 1}, a.kind);
  });
  decode<cudaMemcpy2DArrayToArray_v3020_params>(
      d, copy, {CALL(cudaMemcpy2DArrayToArray_v3020), CALL(cudaMemcpy2DArrayToArray_ptds_v7000)},
      [](auto& a, Event& e) {
        transfer(e, Shape::rows, place_of(a.src, a.wOffsetSrc, a.hOffsetSrc),
                 place_of(a.dst, a.wOffsetDst, a.hOffsetDst), {a.width, a.height, 1}, a.kind);
      });
  EACH_FORM(copy, cudaMemcpy3D, v3020, [](auto& a, Event& e) { volume(e, a.p); });
  EACH_FORM(copy, cudaMemcpy3DPeer, v4000, [](auto& a, Event& e) { volume(e, a.p); });
  const auto peer = [](auto& a, Event& e) {
    flat(e, a.src, a.dst, a.count, copy3d::Kind::inferred);
    e.family = Family::peer;
  };
  decode<cudaMemcpyPeer_v4000_params>(d, copy, {CALL(cudaMemcpyPeer_v4000)}, peer);
  decode<cudaMemcpyPeerAsync_v4000_params>(d, copy, {CALL(cudaMemcpyPeerAsync_v4000)}, peer);
#if CUDA_VERSION >= 13000
  decode_many<cudaMemcpyBatchAsync_v13000_params>(
      d, copy, {CALL(cudaMemcpyBatchAsync_v13000), CALL(cudaMemcpyBatchAsync_ptsz_v13000)}, flat_batch);
  decode_many<cudaMemcpy3DBatchAsync_v13000_params>(
      d, copy, {CALL(cudaMemcpy3DBatchAsync_v13000), CALL(cudaMemcpy3DBatchAsync_ptsz_v13000)}, volume_batch);
#endif
}

void add_fills(Decoders& d) {
  EACH_FORM(What::fill, cudaMemset, v3020,
            [](auto& a, Event& e) { fill_rows(e, Shape::flat, {address_of(a.devPtr)}, {a.count, 1, 1}); });
  EACH_FORM(What::fill, cudaMemset2D, v3020, [](auto& a, Event& e) {
    fill_rows(e, Shape::rows, {address_of(a.devPtr), 0, a.pitch}, {a.width, a.height, 1});
  });
  EACH_FORM(What::fill, cudaMemset3D, v3020, [](auto& a, Event& e) {
    fill_rows(e, Shape::volume, place_of(nullptr, a.pitchedDevPtr, {}),
              {a.extent.width, a.extent.height, a.extent.depth});
    e.units = copy3d::Api::runtime;
  });
}

void add_graph_nodes(Decoders& d) {
  decode<cudaGraphAddMemcpyNode_v10000_params>(d, What::copy, {CALL(cudaGraphAddMemcpyNode_v10000)},
                                               [](auto& a, Event& e) { copy_node(a.pCopyParams, e); });
  const auto changed = [](auto& a, Event& e) { copy_node(a.pNodeParams, e); };
  decode<cudaGraphMemcpyNodeSetParams_v10000_params>(d, What::copy,
                                                     {CALL(cudaGraphMemcpyNodeSetParams_v10000)}, changed);
  decode<cudaGraphExecMemcpyNodeSetParams_v10020_params>(
      d, What::copy, {CALL(cudaGraphExecMemcpyNodeSetParams_v10020)}, changed);
  decode<cudaGraphAddMemcpyNode1D_v11010_params>(d, What::copy, {CALL(cudaGraphAddMemcpyNode1D_v11010)},
                                                 [](auto& a, Event& e) {
                                                   flat(e, a.src, a.dst, a.count, a.kind);
                                                   e.in_graph = true;
                                                 });
  decode<cudaGraphAddMemsetNode_v10000_params>(d, What::fill, {CALL(cudaGraphAddMemsetNode_v10000)},
                                               [](auto& a, Event& e) { fill_node(a.pMemsetParams, e); });
#if CUDA_VERSION >= 13000
  const auto any_node = [](auto& a, const Event& blank, std::vector<Event>& events) {
    if (a.nodeParams == nullptr) return;
    if (a.nodeParams->type == cudaGraphNodeTypeMemcpy)
      copy_node(&a.nodeParams->memcpy.copyParams, events.emplace_back(blank));
    if (a.nodeParams->type == cudaGraphNodeTypeMemset)
      fill_node(&a.nodeParams->memset, events.emplace_back(blank));
  };
  decode_many<cudaGraphAddNode_v12030_params>(d, What::copy, {CALL(cudaGraphAddNode_v12030)}, any_node);
#endif
}

void add_textures(Decoders& d) {
  decode<cudaCreateTextureObject_v5000_params>(
      d, What::texture, {CALL(cudaCreateTextureObject_v5000)}, [](auto& a, Event& e) {
        if (a.pResDesc == nullptr || a.pTexDesc == nullptr) return;
        const cudaTextureDesc& texture = *a.pTexDesc;
        e.handle = result_of(a.pTexObject, e);
        if (a.pResDesc->resType == cudaResourceTypeArray) e.parent = address_of(a.pResDesc->res.array.array);
        if (a.pResDesc->resType == cudaResourceTypeMipmappedArray)
          e.parent = address_of(a.pResDesc->res.mipmap.mipmap);
        e.sampling = {texture.filterMode == cudaFilterModeLinear,
                      texture.readMode == cudaReadModeNormalizedFloat, texture.normalizedCoords != 0};
        for (std::size_t axis = 0; axis < 3; ++axis) {
          e.sampling.address[axis] = static_cast<copy3d::AddressMode>(texture.addressMode[axis]);
        }
      });
  decode<cudaCreateSurfaceObject_v5000_params>(d, What::surface, {CALL(cudaCreateSurfaceObject_v5000)},
                                               [](auto& a, Event& e) {
                                                 e.handle = result_of(a.pSurfObject, e);
                                                 if (e.status == 0)
                                                   e.parent = address_of(a.pResDesc->res.array.array);
                                               });
}

}  // namespace

// Calls that are not listed here are seen through the driver calls that they make.
Decoders runtime_decoders() {
  Decoders decoders;
  add_allocations(decoders);
  add_copies(decoders);
  add_fills(decoders);
  add_graph_nodes(decoders);
  add_textures(decoders);
  return completed(std::move(decoders), CUPTI_CB_DOMAIN_RUNTIME_API);
}

}  // namespace pitchlight::trace

#include "cuda/trace/injection/decoders.hpp"

#define CALL(name) CUPTI_DRIVER_TRACE_CBID_##name

namespace pitchlight::trace {
namespace {

using copy3d::Space;

void describe(Event& event, const CUDA_ARRAY3D_DESCRIPTOR* array) {
  if (array == nullptr) return;
  event.format = format_of(array->Format, array->NumChannels);
  event.extent = {array->Width, array->Height, array->Depth};
  event.layered = (array->Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP)) != 0;
}

void add_allocations(Decoders& d) {
  decode<cuMemAlloc_v2_params>(
      d, What::allocate,
      {CALL(cuMemAlloc_v2), CALL(cuMemAllocManaged), CALL(cuMemAllocAsync), CALL(cuMemAllocAsync_ptsz),
       CALL(cuMemAllocFromPoolAsync), CALL(cuMemAllocFromPoolAsync_ptsz)},
      [](auto& a, Event& e) { linear(e, a.dptr, a.bytesize, Space::device); });
  decode<cuMemAllocHost_v2_params>(d, What::allocate, {CALL(cuMemAllocHost_v2), CALL(cuMemHostAlloc)},
                                   [](auto& a, Event& e) { linear(e, a.pp, a.bytesize, Space::pinned); });
  decode<cuMemHostRegister_v2_params>(d, What::allocate, {CALL(cuMemHostRegister_v2)},
                                      [](auto& a, Event& e) { linear(e, &a.p, a.bytesize, Space::pinned); });
  decode<cuMemAllocPitch_v2_params>(d, What::allocate, {CALL(cuMemAllocPitch_v2)}, [](auto& a, Event& e) {
    if (e.status != 0) return;
    e.pitch = *a.pPitch;
    e.extent = {a.WidthInBytes, a.Height, 1};
    linear(e, a.dptr, e.pitch * a.Height, Space::device);
  });
  decode<cuMemMap_params>(d, What::allocate, {CALL(cuMemMap)}, [](auto& a, Event& e) {
    linear(e, &a.ptr, a.size, Space::device);
    e.mapped = true;
  });
  decode<cuMemUnmap_params>(d, What::release, {CALL(cuMemUnmap)}, [](auto& a, Event& e) {
    e.handle = a.ptr;
    e.size = a.size;
  });
  const auto freed = [](auto& a, Event& e) { e.handle = a.dptr; };
  decode<cuMemFree_v2_params>(d, What::release, {CALL(cuMemFree_v2)}, freed);
  decode<cuMemFreeAsync_params>(d, What::release, {CALL(cuMemFreeAsync), CALL(cuMemFreeAsync_ptsz)}, freed);
  decode<cuMemFreeHost_params>(d, What::release, {CALL(cuMemFreeHost), CALL(cuMemHostUnregister)},
                               [](auto& a, Event& e) { e.handle = address_of(a.p); });
}

void add_arrays(Decoders& d) {
  decode<cuArrayCreate_v2_params>(d, What::allocate_array, {CALL(cuArrayCreate_v2)}, [](auto& a, Event& e) {
    if (a.pAllocateArray == nullptr) return;
    e.handle = result_of(a.pHandle, e);
    e.format = format_of(a.pAllocateArray->Format, a.pAllocateArray->NumChannels);
    e.extent = {a.pAllocateArray->Width, a.pAllocateArray->Height, 0};
  });
  decode<cuArray3DCreate_v2_params>(d, What::allocate_array, {CALL(cuArray3DCreate_v2)},
                                    [](auto& a, Event& e) {
                                      e.handle = result_of(a.pHandle, e);
                                      describe(e, a.pAllocateArray);
                                    });
  decode<cuArray3DGetDescriptor_v2_params>(d, What::describe_array, {CALL(cuArray3DGetDescriptor_v2)},
                                           [](auto& a, Event& e) {
                                             e.handle = address_of(a.hArray);
                                             if (e.status == 0) describe(e, a.pArrayDescriptor);
                                           });
  decode<cuMipmappedArrayCreate_params>(d, What::allocate_array, {CALL(cuMipmappedArrayCreate)},
                                        [](auto& a, Event& e) {
                                          e.handle = result_of(a.pHandle, e);
                                          describe(e, a.pMipmappedArrayDesc);
                                        });
  decode<cuMipmappedArrayGetLevel_params>(d, What::array_level, {CALL(cuMipmappedArrayGetLevel)},
                                          [](auto& a, Event& e) {
                                            e.handle = result_of(a.pLevelArray, e);
                                            e.parent = address_of(a.hMipmappedArray);
                                            e.serial = a.level;
                                          });
  decode<cuArrayDestroy_params>(d, What::release_array, {CALL(cuArrayDestroy), CALL(cuMipmappedArrayDestroy)},
                                [](auto& a, Event& e) { e.handle = address_of(a.hArray); });
}

void add_views(Decoders& d) {
  decode<cuSurfObjectCreate_params>(d, What::surface, {CALL(cuSurfObjectCreate)}, [](auto& a, Event& e) {
    e.handle = result_of(a.pSurfObject, e);
    if (e.status == 0) e.parent = address_of(a.pResDesc->res.array.hArray);
  });
  decode<cuSurfObjectDestroy_params>(d, What::release_surface, {CALL(cuSurfObjectDestroy)},
                                     [](auto& a, Event& e) { e.handle = a.surfObject; });
  decode<cuTexObjectCreate_params>(d, What::texture, {CALL(cuTexObjectCreate)}, [](auto& a, Event& e) {
    if (a.pResDesc == nullptr || a.pTexDesc == nullptr) return;
    const CUDA_TEXTURE_DESC& texture = *a.pTexDesc;
    e.handle = result_of(a.pTexObject, e);
    if (a.pResDesc->resType == CU_RESOURCE_TYPE_ARRAY) e.parent = address_of(a.pResDesc->res.array.hArray);
    if (a.pResDesc->resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY)
      e.parent = address_of(a.pResDesc->res.mipmap.hMipmappedArray);
    e.sampling = {texture.filterMode == CU_TR_FILTER_MODE_LINEAR,
                  (texture.flags & CU_TRSF_READ_AS_INTEGER) == 0,
                  (texture.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      e.sampling.address[axis] = static_cast<copy3d::AddressMode>(texture.addressMode[axis]);
    }
  });
}

}  // namespace

copy3d::Format format_of(CUarray_format format, unsigned channels) {
  using enum copy3d::Number;
  constexpr std::array<std::pair<CUarray_format, copy3d::Format>, 8> known{
      {{CU_AD_FORMAT_UNSIGNED_INT8, {unsigned_integer, 8}},
       {CU_AD_FORMAT_UNSIGNED_INT16, {unsigned_integer, 16}},
       {CU_AD_FORMAT_UNSIGNED_INT32, {unsigned_integer, 32}},
       {CU_AD_FORMAT_SIGNED_INT8, {signed_integer, 8}},
       {CU_AD_FORMAT_SIGNED_INT16, {signed_integer, 16}},
       {CU_AD_FORMAT_SIGNED_INT32, {signed_integer, 32}},
       {CU_AD_FORMAT_HALF, {floating, 16}},
       {CU_AD_FORMAT_FLOAT, {floating, 32}}}};
  for (const auto& [code, channel] : known) {
    if (code == format) return {channel.number, channel.bits, channels};
  }
  if (format >= CU_AD_FORMAT_UNORM_INT8X1 && format <= CU_AD_FORMAT_SNORM_INT16X4) {
    // They run through 1, 2 and 4 channels of 8 and then 16 bits, first unsigned and then signed.
    const unsigned index = format - CU_AD_FORMAT_UNORM_INT8X1;
    return {index < 6 ? unsigned_integer : signed_integer, index % 6 < 3 ? 8U : 16U, 1U << (index % 3)};
  }
#if CUDA_VERSION >= 13000
  if (format == CU_AD_FORMAT_UNORM_INT_101010_2) return {unsigned_integer, 32};
#endif
  return {.bits = 0};
}

Decoders driver_decoders() {
  Decoders decoders;
  add_allocations(decoders);
  add_arrays(decoders);
  add_views(decoders);
  add_driver_copies(decoders);
  add_driver_ordering(decoders);
  return completed(std::move(decoders), CUPTI_CB_DOMAIN_DRIVER_API);
}

}  // namespace pitchlight::trace

#include "cuda/upload/volume_texture.hpp"

#include <fmt/core.h>

#include "render/base/errors.hpp"
#include "render/base/stopwatch.hpp"
#include "render/cache/field.hpp"

namespace pitchlight::cuda {
namespace {

void check_limits(const Context& context, const VolumeInfo& info) {
  const std::vector<Size3> largest = context.largest_textures();
  const Size3 usual = largest.front(), deep = largest.back();
  const Region whole{{}, info.size};
  if (info.size.voxels() > 0 && (whole.fits_in(usual) || whole.fits_in(deep))) return;
  throw InputError(fmt::format(
      "{} is {} voxels, but a 3D texture on the {} holds at most {} or {}. Try --backend cpu.", info.name,
      to_string(info.size), context.properties().name, to_string(usual), to_string(deep)));
}

copy3d::AnyArray allocate(const Context& context, const VolumeInfo& info, VoxelType texel, unsigned flags,
                          double& ms) {
  context.bind();
  check_limits(context, info);
  const cudaChannelFormatDesc channel =
      visit_texel(texel, []<class Texel>(Texel) { return cudaCreateChannelDesc<Texel>(); });
  const Stopwatch stopwatch;
  try {
    copy3d::AnyArray array =
        translated([&] { return copy3d::AnyArray(channel, to_extent(info.size), flags); });
    ms = stopwatch.ms();
    return array;
  } catch (const OutOfMemory&) {
    const MemoryUse use = context.memory();
    throw OutOfMemory(
        fmt::format("{} ({} voxels) needs {} of GPU memory, but the {} has {} free of {}. Try --backend cpu.",
                    info.name, to_string(info.size), binary_size(info.size.voxels() * bytes_of(texel)),
                    context.properties().name, binary_size(use.free), binary_size(use.total)));
  }
}

}  // namespace

copy3d::Extent to_extent(Size3 size) {
  return {copy3d::Elements{size.x}, size.y, size.z};
}

copy3d::Position to_position(Index3 index) {
  return {copy3d::Elements{index.x}, index.y, index.z};
}

AllocationRecord allocation_record(Stage stage, const copy3d::Allocation& made, double ms) {
  return {.stage = stage,
          .call = made.function,
          .extent = {made.extent.width, made.extent.height, made.extent.depth},
          .bytes = made.size.value(),
          .result = {cudaSuccess, cudaGetErrorName(cudaSuccess)},
          .ms = ms};
}

VolumeTexture::VolumeTexture(const Context& context, const VolumeInfo& info, unsigned flags)
    : texel_(texel_type(info.type)),
      size_(info.size),
      array_(allocate(context, info, texel_, flags, allocation_ms_)),
      linear_(array_.handle(), clamped_texture(cudaFilterModeLinear, texel_ != VoxelType::float32)),
      nearest_(array_.handle(), clamped_texture(cudaFilterModePoint, texel_ != VoxelType::float32)),
      exact_(array_.handle(), clamped_texture(cudaFilterModePoint, false)) {}

TexelTexture VolumeTexture::texels() const {
  return {exact_.get(), to_int3(size_), texel_};
}

void VolumeTexture::describe(UploadReport& report) const {
  AllocationRecord made = allocation_record(Stage::array, array_.allocation(), allocation_ms_);
  made.unit = WidthUnit::elements;
  made.pointer = {reinterpret_cast<std::uintptr_t>(array_.handle())};
  report.allocations = {made};

  cudaChannelFormatDesc channel{};
  check(cudaGetChannelDesc(&channel, array_.handle()), "cudaGetChannelDesc");
  report.channel_format = {
      {"x, y, z, w", fmt::format("{}, {}, {}, {} bits", channel.x, channel.y, channel.z, channel.w)},
      {"f", channel.f == cudaChannelFormatKindFloat ? "cudaChannelFormatKindFloat"
                                                    : "cudaChannelFormatKindUnsigned"}};

  cudaTextureDesc texture{};
  check(cudaGetTextureObjectTextureDesc(&texture, linear_.get()), "cudaGetTextureObjectTextureDesc");
  const auto address = [&](int axis) {
    return std::array{"Wrap", "Clamp", "Mirror", "Border"}.at(texture.addressMode[axis]);
  };
  report.texture_settings = {
      {"addressMode", fmt::format("{}, {}, {}", address(0), address(1), address(2))},
      {"filterMode",
       texture.filterMode == cudaFilterModeLinear ? "cudaFilterModeLinear" : "cudaFilterModePoint"},
      {"readMode", texture.readMode == cudaReadModeElementType ? "cudaReadModeElementType"
                                                               : "cudaReadModeNormalizedFloat"},
      {"normalizedCoords", texture.normalizedCoords != 0 ? "1" : "0 (voxel i is at i + 0.5)"}};
}

}  // namespace pitchlight::cuda

#include "render/volume/magnitude.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "render/base/errors.hpp"
#include "render/volume/device_voxels.hpp"

namespace pitchlight {
namespace {

VolumeInfo as_magnitude(VolumeInfo info) {
  info.name += " (magnitude)";
  info.type = VoxelType::float32;
  info.channels = 1;
  info.rgb = info.inverted = false;
  info.channel_info.clear();
  info.slope = 1;
  info.intercept = 0;
  info.padding.reset();
  return info;
}

class MagnitudeSource final : public VolumeSource {
 public:
  explicit MagnitudeSource(SharedSource vectors)
      : vectors_(std::move(vectors)), info_(as_magnitude(vectors_->info())) {
    if (const DeviceVoxels* device = vectors_->on_device()) device_ = device->magnitude();
  }

  const VolumeInfo& info() const override { return info_; }
  VolumeInfo info_at(std::uint64_t frame) const override { return as_magnitude(vectors_->info_at(frame)); }
  const DeviceVoxels* on_device() const override { return device_.get(); }
  Size3 chunk_size() const override { return vectors_->chunk_size(); }
  std::vector<Level> levels() const override {
    std::vector<Level> levels = vectors_->levels();
    for (Level& level : levels) level.source = magnitude_of(level.source);
    return levels;
  }
  const VolumeSource& origin() const override { return vectors_->origin(); }

 private:
  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& stop) const override {
    // A slice at a time, since the sums are doubles.
    const std::uint64_t count = region.size.x * region.size.y;
    std::vector<std::byte> stored(count * bytes_of(vectors_->info().type));
    std::vector<double> parts(count), squares;
    for (std::uint64_t z = 0; z < region.size.z; ++z) {
      const Region slice{{region.origin.x, region.origin.y, region.origin.z + z},
                         {region.size.x, region.size.y, 1}};
      squares.assign(count, 0);
      for (std::uint64_t channel = 0; channel < vectors_->info().channels; ++channel) {
        vectors_->read(slice, {channel, selection.frame}, stored, stop);
        decode_physical(*vectors_, stored, parts);
        for (std::uint64_t i = 0; i < count; ++i) squares[i] += parts[i] * parts[i];
      }
      for (std::uint64_t i = 0; i < count; ++i) {
        const auto length = static_cast<float>(std::sqrt(squares[i]));
        std::memcpy(&out[(z * count + i) * sizeof length], &length, sizeof length);
      }
    }
  }

  SharedSource vectors_;
  VolumeInfo info_;
  DeviceVoxels::Shared device_;
};

}  // namespace

SharedSource magnitude_of(SharedSource vectors) {
  if (vectors->info().channels < 2)
    throw InputError(fmt::format("{} has one channel, so it holds no vectors to take the magnitude of.",
                                 vectors->info().name));
  return std::make_shared<MagnitudeSource>(std::move(vectors));
}

}  // namespace pitchlight

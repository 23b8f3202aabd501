#include "io/volume/dicom/resampling.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>

namespace pitchlight::io::dicom {
namespace {

template <class Number>
void mix(std::span<std::byte> nearer, std::span<const std::byte> farther, double farther_weight,
         std::optional<ValueRange> padding) {
  const auto is_data = [&](double value) {
    return std::isfinite(value) && !(padding && padding->holds(value));
  };
  for (std::size_t at = 0; at < nearer.size(); at += sizeof(Number)) {
    const auto value_in = [at](const auto& plane) {
      Number stored;
      std::memcpy(&stored, &plane[at], sizeof stored);
      return static_cast<double>(stored);
    };
    const double near = value_in(nearer), far = value_in(farther);
    double between = near + (far - near) * farther_weight;
    if constexpr (std::is_integral_v<Number>) between = std::rint(between);
    if (!is_data(near) || !is_data(far) || !is_data(between)) continue;
    const auto mixed = static_cast<Number>(between);
    std::memcpy(&nearer[at], &mixed, sizeof mixed);
  }
}

// Reads begin and end on whole values.
class ResampledBytes final : public Bytes {
 public:
  ResampledBytes(const StoredVolume& volume, std::uint64_t stored_planes, std::vector<Blend> blends)
      : stored_(volume.bytes),
        plane_bytes_(stored_->size() / stored_planes),
        blends_(std::move(blends)),
        type_(volume.info.type),
        padding_(volume.info.padding) {}

  std::uint64_t size() const override { return blends_.size() * plane_bytes_; }

  void read(std::uint64_t offset, std::span<std::byte> out) const override {
    std::vector<std::byte> farther;
    while (!out.empty()) {
      const std::uint64_t within = offset % plane_bytes_;
      const auto part = out.first(std::min<std::uint64_t>(out.size(), plane_bytes_ - within));
      Blend blend = blends_.at(offset / plane_bytes_);
      if (blend.weight > 0.5) blend = {blend.above, blend.below, 1 - blend.weight};
      stored_->read(blend.below * plane_bytes_ + within, part);
      if (blend.weight > 0) {
        farther.resize(part.size());
        stored_->read(blend.above * plane_bytes_ + within, farther);
        visit_type(type_, [&]<class Number>(Number) { mix<Number>(part, farther, blend.weight, padding_); });
      }
      offset += part.size();
      out = out.subspan(part.size());
    }
  }

 private:
  std::shared_ptr<const Bytes> stored_;
  std::uint64_t plane_bytes_;
  std::vector<Blend> blends_;
  VoxelType type_;
  std::optional<ValueRange> padding_;
};

}  // namespace

std::vector<Blend> blends_at(const std::vector<double>& places, std::uint64_t first_plane,
                             std::uint64_t count) {
  std::vector<Blend> blends;
  std::size_t below = 0;
  for (std::uint64_t z = 0; z < count; ++z) {
    const auto place = static_cast<double>(z);
    while (below + 1 < places.size() && places[below + 1] <= place) ++below;
    const std::size_t above = std::min(below + 1, places.size() - 1);
    const double weight = above == below ? 0 : (place - places[below]) / (places[above] - places[below]);
    blends.push_back({first_plane + below, first_plane + above, weight});
  }
  return blends;
}

void resample(StoredVolume& volume, std::uint64_t stored_planes, std::vector<Blend> blends) {
  volume.bytes = std::make_shared<ResampledBytes>(volume, stored_planes, std::move(blends));
  for (ChunkedArray& planes : volume.chunks) {
    planes.decode = [bytes = volume.bytes, shape = planes.shape, width = volume.type.bytes](
                        const ArrayShape& origin, std::span<std::byte> out, const std::stop_token&) {
      bytes->read(value_index(shape, origin) * width, out);
    };
  }
}

}  // namespace pitchlight::io::dicom

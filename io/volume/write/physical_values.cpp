#include "io/volume/write/physical_values.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <mutex>
#include <vector>

#include "io/volume/write/whole_reads.hpp"
#include "render/volume/shared_work.hpp"

namespace pitchlight::io {
namespace {

constexpr std::size_t run_voxels = 4096;

// Calls `take(first, values)` for runs of stored values.
template <class Take>
void decode_in_runs(const VolumeSource& source, std::span<const std::byte> stored, std::endian order,
                    Take take) {
  const VoxelType type = source.info().type;
  std::vector<double> values;
  for (std::size_t first = 0, count = stored.size() / bytes_of(type); first < count; first += values.size()) {
    values.resize(std::min(run_voxels, count - first));
    decode_voxels(stored.subspan(first * bytes_of(type)), type, order, values);
    take(first, values);
  }
}

ValueRange stored_range(const VolumeSource& source, const std::stop_token& stop) {
  constexpr std::uint64_t most_surveyed_bytes = 1 << 30;
  const VolumeInfo& info = source.info();
  if (all_bytes_of(info) > most_surveyed_bytes) return range_of(info.type);
  const BoxList boxes(source, {{}, info.size});
  ValueRange range{HUGE_VAL, -HUGE_VAL};
  std::mutex mutex;
  share_work(boxes.count() * info.channels * info.frames, boxes.bytes(), stop,
             [&](std::size_t i, const std::stop_token& box_stop) {
               const Selection selection{i % info.channels, i / info.channels / boxes.count()};
               const VoxelBox box =
                   read_box(source, boxes[i / info.channels % boxes.count()], selection, box_stop);
               decode_in_runs(source, box.voxels, std::endian::native,
                              [&](std::size_t, const std::vector<double>& values) {
                                const auto [low, high] = std::ranges::minmax(values);
                                const std::scoped_lock lock(mutex);
                                range = {std::min(range.low, low), std::max(range.high, high)};
                              });
             });
  return range;
}

ValueRange physical_range(const VolumeInfo& info, ValueRange stored) {
  const double a = info.to_physical(stored.low), b = info.to_physical(stored.high);
  return {std::min(a, b), std::max(a, b)};
}

VoxelType physical_type(const VolumeSource& source, const std::stop_token& stop) {
  using enum VoxelType;
  const VolumeInfo& info = source.info();
  if (!is_floating(info.type) && std::round(info.slope) == info.slope &&
      std::round(info.intercept) == info.intercept) {
    const ValueRange needed = physical_range(info, stored_range(source, stop));
    for (const VoxelType type : {uint8, int16, uint16, int32, uint32}) {
      if (bytes_of(type) >= bytes_of(info.type) && range_of(type).holds(needed.low) &&
          range_of(type).holds(needed.high))
        return type;
    }
    return float64;
  }
  return bytes_of(info.type) <= 2 || info.type == float32 ? float32 : float64;
}

class PhysicalValues final : public VolumeSource {
 public:
  PhysicalValues(std::shared_ptr<const VolumeSource> stored, VoxelType type)
      : stored_(std::move(stored)), info_(stored_->info()) {
    if (info_.padding) {
      const auto [low, high] = physical_range(info_, *info_.padding);
      info_.padding = type == VoxelType::float32
                          ? ValueRange{static_cast<float>(low), static_cast<float>(high)}
                          : ValueRange{low, high};
    }
    info_.type = type;
    info_.slope = 1;
    info_.intercept = 0;
  }

  const VolumeInfo& info() const override { return info_; }
  Size3 chunk_size() const override { return stored_->chunk_size(); }

 private:
  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& stop) const override {
    const VolumeInfo& own = stored_->info();
    std::vector<std::byte> stored(region.size.voxels() * bytes_of(own.type));
    stored_->read(region, selection, stored, stop);
    decode_in_runs(*stored_, stored, stored_->byte_order(),
                   [&](std::size_t at, const std::vector<double>& values) {
                     visit_type(info_.type, [&]<class Physical>(Physical) {
                       for (const double value : values) {
                         const auto physical = static_cast<Physical>(own.to_physical(value));
                         std::memcpy(&out[at++ * sizeof physical], &physical, sizeof physical);
                       }
                     });
                   });
  }

  std::shared_ptr<const VolumeSource> stored_;
  VolumeInfo info_;
};

}  // namespace

ValueRange range_of(VoxelType type) {
  return visit_type(type, []<class Stored>(Stored) {
    return ValueRange{static_cast<double>(std::numeric_limits<Stored>::lowest()),
                      static_cast<double>(std::numeric_limits<Stored>::max())};
  });
}

std::shared_ptr<const VolumeSource> in_physical_values(std::shared_ptr<const VolumeSource> source,
                                                       const std::stop_token& stop) {
  if (source->info().slope == 1 && source->info().intercept == 0) return source;
  const VoxelType type = physical_type(*source, stop);
  return std::make_shared<PhysicalValues>(std::move(source), type);
}

}  // namespace pitchlight::io

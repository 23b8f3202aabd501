#include "io/volume/data/chunked_array.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <optional>
#include <utility>

#include "io/base/limits.hpp"
#include "io/volume/data/stored_volume.hpp"
#include "render/volume/chunked_source.hpp"

namespace pitchlight::io {
namespace {

// For x, y, z, channel and frame.
using PerAxis = std::array<std::uint64_t, 5>;
using AxisPlaces = std::array<std::optional<std::size_t>, 5>;  // Among the array's. Empty for a length of 1.

AxisPlaces places_of(const StoredVolume& volume) {
  const ArrayShape& shape = volume.chunks.front().shape;
  const VolumeInfo& info = volume.info;
  const Strides& strides = volume.strides;
  const PerAxis lengths{info.size.x, info.size.y, info.size.z, info.channels, info.frames},
      steps{strides.x, strides.y, strides.z, strides.channel, strides.frame};
  AxisPlaces places;
  std::uint64_t stride = volume.type.bytes;
  for (std::size_t i = shape.size(); i-- > 0; stride *= shape[i]) {
    for (std::size_t axis = 0; axis < places.size(); ++axis) {
      if (shape[i] > 1 && lengths.at(axis) == shape[i] && steps.at(axis) == stride) places.at(axis) = i;
    }
  }
  return places;
}

PerAxis along(const AxisPlaces& places, const ArrayShape& numbers) {
  PerAxis picked{};
  std::ranges::transform(places, picked.begin(), [&](auto place) { return place ? numbers[*place] : 1; });
  return picked;
}

template <std::size_t Width>
void reorder(const std::byte* from, const PerAxis& counts, const PerAxis& steps, std::byte* to) {
  for (std::uint64_t row = 0, rows = counts[1] * counts[2] * counts[3] * counts[4]; row < rows; ++row) {
    std::uint64_t at = 0;
    for (std::uint64_t axis = 1, rest = row; axis < counts.size(); rest /= counts.at(axis++))
      at += rest % counts.at(axis) * steps.at(axis);
    for (std::uint64_t x = 0; x < counts[0]; ++x, at += steps[0], to += Width)
      std::memcpy(to, from + at * Width, Width);
  }
}

class ArraySource final : public ChunkedSource {
 public:
  ArraySource(VolumeInfo info, StoredType type, const AxisPlaces& places, ChunkedArray array)
      : info_(std::move(info)),
        stored_bytes_(type.bytes),
        widened_(stored_type(info_.type) != type),
        places_(places),
        array_(std::move(array)),
        counts_(along(places, array_.chunk)),
        chunk_values_(value_count(array_.chunk)) {
    ArrayShape steps(array_.chunk.size(), 1);
    for (std::size_t i = steps.size(); i-- > 1;) steps[i - 1] = steps[i] * array_.chunk[i];
    steps_ = along(places, steps);
    std::uint64_t packed = 1;
    for (std::size_t axis = 0; axis < counts_.size(); packed *= counts_.at(axis++))
      in_order_ = in_order_ && (counts_.at(axis) == 1 || steps_.at(axis) == packed);
    in_order_ = in_order_ && packed == chunk_values_;
  }

  const VolumeInfo& info() const override { return info_; }
  std::endian byte_order() const override { return widened_ ? std::endian::native : array_.order; }
  Size3 chunk_size() const override { return {counts_[0], counts_[1], counts_[2]}; }
  ChunkDepth chunk_depth() const override { return {counts_[3], counts_[4]}; }

 private:
  void read_chunk(Index3 chunk, Selection first, std::span<std::byte> out,
                  const std::stop_token& stop) const override {
    const PerAxis corner{chunk.x * counts_[0], chunk.y * counts_[1], chunk.z * counts_[2], first.channel,
                         first.frame};
    ArrayShape origin(array_.shape.size());
    for (std::size_t axis = 0; axis < corner.size(); ++axis) {
      if (const auto place = places_.at(axis)) origin[*place] = corner.at(axis);
    }
    if (!widened_) return decode_in_order(origin, out, stop);
    std::vector<std::byte> halves(out.size() / 2);
    decode_in_order(origin, halves, stop);
    widen_float16(halves, array_.order, out);
  }

  void decode_in_order(const ArrayShape& origin, std::span<std::byte> out,
                       const std::stop_token& stop) const {
    if (in_order_) return array_.decode(origin, out, stop);
    std::vector<std::byte> stored(chunk_values_ * stored_bytes_);
    array_.decode(origin, stored, stop);
    constexpr std::array by_width{reorder<1>, reorder<2>, reorder<4>, reorder<8>};
    by_width.at(std::countr_zero(stored_bytes_))(stored.data(), counts_, steps_, out.data());
  }

  VolumeInfo info_;
  std::uint64_t stored_bytes_;
  bool widened_;
  AxisPlaces places_;
  ChunkedArray array_;
  PerAxis counts_, steps_{};  // Within a chunk, in values.
  std::uint64_t chunk_values_;
  bool in_order_ = true;  // A decoded chunk is already as ChunkedSource wants it.
};

// Writers reduce by a whole factor, mostly a power of two, and round the length either way.
double reduction_factor(std::uint64_t whole, std::uint64_t reduced) {
  const double ratio = static_cast<double>(whole) / static_cast<double>(reduced);
  for (const double factor : {std::exp2(std::round(std::log2(ratio))), std::round(ratio)}) {
    if (std::abs(static_cast<double>(whole) / factor - static_cast<double>(reduced)) < 1) return factor;
  }
  return ratio;
}

}  // namespace

std::uint64_t value_count(const ArrayShape& shape) {
  std::uint64_t count = 1;
  for (const std::uint64_t length : shape) count = checked_product(count, length);
  return count;
}

ArrayShape shape_of(const ArrayAxes& axes) {
  ArrayShape shape(axes.size());
  std::ranges::transform(axes, shape.begin(), &ArrayAxis::length);
  return shape;
}

std::uint64_t value_index(const ArrayShape& shape, const ArrayShape& place) {
  std::uint64_t index = 0;
  for (std::size_t i = 0; i < shape.size(); ++i) index = index * shape[i] + place[i];
  return index;
}

void require_chunk_memory(const ArrayShape& chunk, std::uint64_t value_bytes,
                          const std::filesystem::path& path) {
  // As it is stored, as the codec gives it, and as it is kept.
  constexpr std::uint64_t copies = 3;
  require_memory(checked_product(value_count(chunk), copies * value_bytes), path);
}

std::shared_ptr<const VolumeSource> chunked_source(const StoredVolume& volume) {
  return std::make_shared<ArraySource>(volume.info, volume.type, places_of(volume), volume.chunks.front());
}

std::vector<Level> chunked_levels(const StoredVolume& volume) {
  const AxisPlaces places = places_of(volume);
  const PerAxis whole = along(places, volume.chunks.front().shape);
  std::vector<Level> levels;
  PerAxis finer = whole;
  for (const ChunkedArray& array : std::span(volume.chunks).subspan(1)) {
    const PerAxis lengths = along(places, array.shape);
    if (lengths == finer || !std::ranges::equal(lengths, finer, std::less_equal()) ||
        lengths[3] != whole[3] || lengths[4] != whole[4])
      continue;
    finer = lengths;
    Level level;
    for (int axis = 0; axis < 3; ++axis)
      level.scale[axis] = reduction_factor(whole.at(axis), lengths.at(axis));
    level.offset = (level.scale - 1.0) / 2.0;
    VolumeInfo info = volume.info;
    info.size = {lengths[0], lengths[1], lengths[2]};
    glm::dmat4 to_finest = scaling(level.scale);
    to_finest[3] = glm::dvec4(level.offset, 1.0);
    info.index_to_world *= to_finest;
    level.source = std::make_shared<ArraySource>(std::move(info), volume.type, places, array);
    levels.push_back(std::move(level));
  }
  return levels;
}

}  // namespace pitchlight::io

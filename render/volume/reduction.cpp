#include "render/volume/reduction.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "render/kernel/texel.hpp"

namespace pitchlight {
namespace {

// Rows are read and summed in pieces that stay in a core's cache.
constexpr std::uint64_t piece_bytes = 256 << 10;

glm::dvec3 first_centre(const Reduction& reduction) {
  const glm::dvec3 middle = (to_vector(reduction.factor) - 1.0) / 2.0;
  return to_vector(reduction.region.origin) + (reduction.picks ? glm::floor(middle) : middle);
}

// Sums of whole rows, one for each row of blocks. Adding rows is what vectorises, so columns are joined last.
// With `HasGaps`, some voxels may hold no data, and each column keeps its own count.
template <class Stored, class Sum, bool HasGaps>
class RowSums {
 public:
  RowSums(std::uint64_t width, std::uint64_t rows, const std::optional<ValueRange>& padding)
      : padding_(padding.value_or(ValueRange{NAN, NAN})),
        width_(width),
        sums_(width * rows),
        counts_(HasGaps ? width * rows : rows) {}

  void clear() {
    std::ranges::fill(sums_, 0);
    std::ranges::fill(counts_, 0);
  }

  template <bool Swap>
  void add(std::uint64_t row, const std::byte* __restrict voxels) {
    const ValueRange padding = padding_;
    Sum* __restrict sums = &sums_[row * width_];
    std::uint32_t* __restrict counts = &counts_[HasGaps ? row * width_ : row];
    for (std::uint64_t x = 0, width = width_; x < width; ++x) {
      kernel::BitsOf<Stored> bits;
      std::memcpy(&bits, voxels + x * sizeof bits, sizeof bits);
      const auto value = static_cast<Sum>(std::bit_cast<Stored>(Swap ? kernel::swap_bytes(bits) : bits));
      if constexpr (HasGaps) {
        const bool counted = std::abs(value) <= std::numeric_limits<double>::max() && !padding.holds(value);
        sums[x] += counted ? value : 0;
        counts[x] += counted ? 1 : 0;
      } else {
        sums[x] += value;
      }
    }
    if constexpr (!HasGaps) ++*counts;
  }

  void write_means(std::uint64_t row, std::uint64_t factor, std::byte* out) const {
    for (std::uint64_t first = 0; first < width_; first += factor, out += sizeof(Stored)) {
      std::conditional_t<std::is_integral_v<Sum>, std::int64_t, double> sum = 0;
      std::int64_t count = 0;
      for (std::uint64_t x = first; x < std::min(first + factor, width_); ++x) {
        sum += sums_[row * width_ + x];
        count += counts_[HasGaps ? row * width_ + x : row];
      }
      double mean = count == 0 ? padding_.low : static_cast<double>(sum) / static_cast<double>(count);
      if constexpr (std::is_integral_v<Stored>) mean += std::copysign(0.5, mean);
      // The greatest 64-bit number is rounded up on its way to a double.
      constexpr Stored most = std::numeric_limits<Stored>::max();
      const Stored voxel = mean >= static_cast<double>(most) ? most : static_cast<Stored>(mean);
      std::memcpy(out, &voxel, sizeof voxel);
    }
  }

 private:
  ValueRange padding_;
  std::uint64_t width_;
  std::vector<Sum> sums_;
  std::vector<std::uint32_t> counts_;
};

class ReducedSource final : public VolumeSource {
 public:
  ReducedSource(std::shared_ptr<const VolumeSource> whole, const Reduction& reduction)
      : whole_(std::move(whole)), reduction_(reduction), info_(reduction.describe(whole_->info())) {}

  const VolumeInfo& info() const override { return info_; }

  std::endian byte_order() const override { return averages() ? std::endian::native : whole_->byte_order(); }

  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& /*stop*/) const override {
    if (!reduction_.coarse()) return whole_->read(blocks_of(region), selection, out);
    if (reduction_.picks) return pick(blocks_of(region), selection, out.data());
    visit_type(info_.type, [&]<class Stored>(Stored) {
      if (info_.padding) return average<Stored, double, true>(blocks_of(region), selection, out.data());
      if constexpr (sizeof(Stored) <= 2) {
        constexpr std::uint64_t most_rows_in_32_bits = 1 << 15;
        if (reduction_.factor.y * reduction_.factor.z <= most_rows_in_32_bits)
          return average<Stored, std::int32_t>(blocks_of(region), selection, out.data());
      }
      average<Stored, double>(blocks_of(region), selection, out.data());
    });
  }

  std::optional<FileLayout> file_layout(Selection selection) const override {
    std::optional<FileLayout> layout = reduction_.coarse() ? std::nullopt : whole_->file_layout(selection);
    const auto [x, y, z] = reduction_.region.origin;
    if (layout) layout->offset += x * layout->voxel_stride + y * layout->row_pitch + z * layout->slice_pitch;
    return layout;
  }

 private:
  bool averages() const { return reduction_.coarse() && !reduction_.picks; }

  // The voxels of the whole volume that a region of this one stands for.
  Region blocks_of(const Region& region) const {
    const auto& [origin, size] = reduction_.region;
    const Size3 factor = reduction_.factor;
    const Index3 skip{region.origin.x * factor.x, region.origin.y * factor.y, region.origin.z * factor.z};
    return {{origin.x + skip.x, origin.y + skip.y, origin.z + skip.z},
            {std::min(region.size.x * factor.x, size.x - skip.x),
             std::min(region.size.y * factor.y, size.y - skip.y),
             std::min(region.size.z * factor.z, size.z - skip.z)}};
  }

  void pick(const Region& blocks, Selection selection, std::byte* out) const {
    const auto& [origin, size] = blocks;
    const Size3 factor = reduction_.factor;
    const std::uint64_t voxel_bytes = bytes_of(info_.type);
    const auto middle = [](std::uint64_t first, std::uint64_t block, std::uint64_t count) {
      return std::min(first + (block - 1) / 2, count - 1);
    };
    std::vector<std::byte> row(size.x * voxel_bytes);
    for (std::uint64_t z = 0; z < size.z; z += factor.z) {
      for (std::uint64_t y = 0; y < size.y; y += factor.y) {
        const Index3 start{origin.x, origin.y + middle(y, factor.y, size.y),
                           origin.z + middle(z, factor.z, size.z)};
        whole_->read({start, {size.x, 1, 1}}, selection, row);
        for (std::uint64_t x = 0; x < size.x; x += factor.x, out += voxel_bytes)
          std::memcpy(out, &row[middle(x, factor.x, size.x) * voxel_bytes], voxel_bytes);
      }
    }
  }

  template <class Stored, class Sum, bool HasGaps = std::is_floating_point_v<Stored>>
  void average(const Region& blocks, Selection selection, std::byte* out) const {
    const auto& [origin, size] = blocks;
    const Size3 factor = reduction_.factor;
    const bool swap = whole_->byte_order() != std::endian::native;
    const std::uint64_t row_bytes = size.x * sizeof(Stored);
    const std::uint64_t piece_rows = std::clamp<std::uint64_t>(piece_bytes / row_bytes, 1, size.y);
    const std::uint64_t band_rows = std::max<std::uint64_t>(piece_rows / factor.y, 1) * factor.y;
    const auto piece = std::make_unique_for_overwrite<std::byte[]>(piece_rows * row_bytes);
    RowSums<Stored, Sum, HasGaps> sums(size.x, band_rows / factor.y, info_.padding);
    const auto add_slice = [&](std::uint64_t top, std::uint64_t rows, std::uint64_t z) {
      for (std::uint64_t y = 0; y < rows; y += piece_rows) {
        const std::uint64_t count = std::min(piece_rows, rows - y);
        whole_->read({{origin.x, origin.y + top + y, origin.z + z}, {size.x, count, 1}}, selection,
                     {piece.get(), count * row_bytes});
        for (std::uint64_t row = 0; row < count; ++row) {
          const std::byte* voxels = &piece[row * row_bytes];
          swap ? sums.template add<true>((y + row) / factor.y, voxels)
               : sums.template add<false>((y + row) / factor.y, voxels);
        }
      }
    };
    for (std::uint64_t front = 0; front < size.z; front += factor.z) {
      for (std::uint64_t top = 0; top < size.y; top += band_rows) {
        const std::uint64_t rows = std::min(band_rows, size.y - top);
        sums.clear();
        for (std::uint64_t z = front; z < std::min(front + factor.z, size.z); ++z) add_slice(top, rows, z);
        for (std::uint64_t row = 0; row < divide_up(rows, factor.y); ++row) {
          sums.write_means(row, factor.x, out);
          out += divide_up(size.x, factor.x) * sizeof(Stored);
        }
      }
    }
  }

  std::shared_ptr<const VolumeSource> whole_;
  Reduction reduction_;
  VolumeInfo info_;
};

}  // namespace

Size3 Reduction::size() const {
  return {divide_up(region.size.x, factor.x), divide_up(region.size.y, factor.y),
          divide_up(region.size.z, factor.z)};
}

glm::dvec3 Reduction::to_reduced(glm::dvec3 index) const {
  return (index - first_centre(*this)) / to_vector(factor);
}

VolumeInfo Reduction::describe(VolumeInfo whole) const {
  glm::dmat4 to_whole = scaling(to_vector(factor));
  to_whole[3] = glm::dvec4(first_centre(*this), 1);
  whole.index_to_world *= to_whole;
  whole.size = size();
  return whole;
}

std::shared_ptr<const VolumeSource> reduced(std::shared_ptr<const VolumeSource> source,
                                            const Reduction& reduction) {
  if (!reduction.coarse() && reduction.region.size == source->info().size) return source;
  return std::make_shared<ReducedSource>(std::move(source), reduction);
}

Region region_around(const Box& box, Size3 whole) {
  // A crop that was meant to end on a voxel must not take in the next one through rounding.
  constexpr double slack = 1e-3;
  const glm::dvec3 last = to_vector(whole) - 1.0, zero(0.0);
  const glm::dvec3 low = glm::clamp(glm::floor(box.low + slack), zero, glm::max(last - 1.0, zero));
  const glm::dvec3 high = glm::min(glm::max(glm::ceil(box.high - slack), low + 1.0), last);
  const glm::vec<3, std::uint64_t> origin(low), size(high - low + 1.0);
  return {{origin.x, origin.y, origin.z}, {size.x, size.y, size.z}};
}

bool contains(const Region& outer, const Region& inner) {
  const Index3 from = outer.origin, to = inner.origin;
  return to.x >= from.x && to.y >= from.y && to.z >= from.z &&
         Region{{to.x - from.x, to.y - from.y, to.z - from.z}, inner.size}.fits_in(outer.size);
}

Box cropped_box(const Box& crop, Size3 whole) {
  const Box box = drawn_box(whole);
  return {glm::mix(box.low, box.high, glm::clamp(crop.low, 0.0, 1.0)),
          glm::mix(box.low, box.high, glm::clamp(crop.high, 0.0, 1.0))};
}

glm::dvec3 to_vector(Size3 size) {
  return {size.x, size.y, size.z};
}

glm::dvec3 to_vector(Index3 index) {
  return {index.x, index.y, index.z};
}

}  // namespace pitchlight

#include "render/levels/pooling.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <type_traits>

#include "render/kernel/texel.hpp"
#include "render/volume/boxes.hpp"

namespace pitchlight {
namespace {

__extension__ using Int128 = __int128;

template <class Stored>
using SumOf =
    std::conditional_t<std::is_floating_point_v<Stored>, double,
                       std::conditional_t<sizeof(Stored) <= 2, std::int32_t,
                                          std::conditional_t<sizeof(Stored) == 4, std::int64_t, Int128>>>;

// The four rows that meet in a row of blocks. A block always has eight voxels: where an axis is not halved,
// or the volume ends, the same ones count again.
template <class Stored>
using Rows = std::array<const Stored*, 4>;

// Eighths of floats are summed, so that the sum cannot overflow.
template <class Stored>
SumOf<Stored> term_of(Stored value) {
  if constexpr (std::is_floating_point_v<Stored>) return value * 0.125;
  return value;  // NOLINT(bugprone-signed-char-misuse,cert-str34-c): it is a number.
}

// Halves go to the even number, or else each level would be brighter than the last.
template <class Stored>
Stored mean_of_eight(SumOf<Stored> sum) {
  if constexpr (std::is_floating_point_v<Stored>) {
    return static_cast<Stored>(sum);
  } else {
    return static_cast<Stored>((sum + 3 + ((sum >> 3) & 1)) >> 3);
  }
}

// Pools rows of blocks. Rows are joined first and columns last, since that is what vectorises.
template <class Stored>
class RowPooler {
 public:
  RowPooler(const VolumeInfo& info, Pooling pooling, std::uint64_t width, std::uint64_t factor)
      : pooling_(of_stored_values(pooling, info)),
        width_(width),
        factor_(factor),
        count_(divide_up(width, factor)) {
    if (info.padding) padding_ = *info.padding;
    may_have_gaps_ = info.padding || std::is_floating_point_v<Stored>;
    pooling_ == Pooling::mean ? sums_.resize(width + 1) : extremes_.resize(width + 1);
  }

  void pool(const Rows<Stored>& rows, Stored* out) {
    if (pooling_ == Pooling::mean) {
      join(
          rows, sums_.data(), out, [](Stored value) { return term_of(value); }, std::plus(),
          [](SumOf<Stored> sum) { return mean_of_eight<Stored>(sum); });
    } else if (pooling_ == Pooling::greatest) {
      join(rows, extremes_.data(), out, same, [](Stored a, Stored b) { return a < b ? b : a; }, same);
    } else {
      join(rows, extremes_.data(), out, same, [](Stored a, Stored b) { return b < a ? b : a; }, same);
    }
    if (!may_have_gaps_) return;
    const auto has_gap = [this](const Stored* row) { return count_gaps(row, width_) > 0; };
    if (std::ranges::none_of(rows, has_gap) && count_gaps(out, count_) == 0) return;
    for (std::uint64_t x = 0; x < count_; ++x) mend(rows, x, out[x]);
  }

 private:
  static constexpr auto same = [](Stored value) { return value; };

  template <class Partial>
  void join(const Rows<Stored>& rows, Partial* __restrict partials, Stored* __restrict out, auto begin,
            auto combine, auto finish) const {
    const auto [a, b, c, d] = rows;
    const std::uint64_t width = width_, count = count_;
    for (std::uint64_t x = 0; x < width; ++x)
      partials[x] = combine(combine(begin(a[x]), begin(b[x])), combine(begin(c[x]), begin(d[x])));
    partials[width] = partials[width - 1];
    if (factor_ == 1) {
      for (std::uint64_t x = 0; x < count; ++x) out[x] = finish(combine(partials[x], partials[x]));
    } else {
      for (std::uint64_t x = 0; x < count; ++x)
        out[x] = finish(combine(partials[2 * x], partials[2 * x + 1]));
    }
  }

  bool is_gap(Stored stored) const {
    const auto value = static_cast<double>(stored);
    const int padded = int{value >= padding_.low} & int{value <= padding_.high};
    if constexpr (std::is_integral_v<Stored>) return padded != 0;
    return (padded | int{!(std::abs(value) <= std::numeric_limits<double>::max())}) != 0;
  }

  std::uint32_t count_gaps(const Stored* row, std::uint64_t length) const {
    std::uint32_t gaps = 0;
    for (std::uint64_t x = 0; x < length; ++x) gaps += is_gap(row[x]) ? 1 : 0;
    return gaps;
  }

  // Pools one block again, from those of its voxels that hold data.
  void mend(const Rows<Stored>& rows, std::uint64_t x, Stored& out) const {
    const std::uint64_t first = x * factor_, last = std::min(first + factor_, width_) - 1;
    const auto [a, b, c, d] = rows;
    const Stored block[] = {a[first], a[last], b[first], b[last], c[first], c[last], d[first], d[last]};
    const auto gap = [this](Stored value) { return is_gap(value); };
    if (is_gap(out) || std::ranges::any_of(block, gap)) out = kernel::pooled(block, pooling_, gap);
  }

  Pooling pooling_;
  std::uint64_t width_, factor_, count_;
  ValueRange padding_{1, 0};
  bool may_have_gaps_ = false;
  std::vector<SumOf<Stored>> sums_;
  std::vector<Stored> extremes_;
};

template <class Bits>
void swap_each(std::span<std::byte> voxels) {
  for (std::size_t at = 0; at < voxels.size(); at += sizeof(Bits)) {
    Bits bits;
    std::memcpy(&bits, &voxels[at], sizeof bits);
    bits = kernel::swap_bytes(bits);
    std::memcpy(&voxels[at], &bits, sizeof bits);
  }
}

}  // namespace

// Ids are above the background, so the greatest keeps a thin label and leaves borders smooth.
Pooling of_stored_values(Pooling pooling, const VolumeInfo& info) {
  if (pooling != Pooling::labels) return pooling;
  return info.slope < 0 ? Pooling::least : Pooling::greatest;
}

bool is_coarse_enough(Size3 size) {
  return std::max({size.x, size.y, size.z}) <= coarsest_side;
}

Size3 next_halving(const VolumeInfo& level) {
  const Counts3 size = counts_of(level.size);
  const glm::dvec3 spacing = level.spacing();
  double finest = std::numeric_limits<double>::infinity();
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] > 1) finest = std::min(finest, spacing[axis]);
  }
  Counts3 factor(1);
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] > 1 && !(spacing[axis] > 1.5 * finest)) factor[axis] = 2;
  }
  return as_size(factor);
}

VolumeInfo halved(VolumeInfo fine, Size3 factor) {
  const glm::dvec3 scale(counts_of(factor));
  glm::dmat4 to_fine = scaling(scale);
  to_fine[3] = glm::dvec4((scale - 1.0) / 2.0, 1);
  fine.index_to_world *= to_fine;
  fine.size = cells_across(fine.size, factor);
  return fine;
}

Region footprint_of(const Region& region, Size3 factor, Size3 finer_size) {
  return common_part({as_index(counts_of(region.origin) * counts_of(factor)),
                      as_size(counts_of(region.size) * counts_of(factor))},
                     {{}, finer_size});
}

void read_native(const VolumeSource& source, const Region& region, Selection selection,
                 std::span<std::byte> out, const std::stop_token& stop) {
  source.read(region, selection, out, stop);
  if (source.byte_order() == std::endian::native) return;
  visit_type(source.info().type, [&]<class Stored>(Stored) { swap_each<kernel::BitsOf<Stored>>(out); });
}

void pool(const VolumeInfo& info, Pooling pooling, Size3 factor, const VoxelBox& fine, VoxelBox& coarse) {
  const Size3 size = fine.region.size, pitch = coarse.region.size;
  const Counts3 at = counts_of(fine.region.origin) / counts_of(factor) - counts_of(coarse.region.origin);
  visit_type(info.type, [&]<class Stored>(Stored) {
    const auto* const from = reinterpret_cast<const Stored*>(fine.voxels.data());
    auto* const to = reinterpret_cast<Stored*>(coarse.voxels.data());
    const auto row = [&](std::uint64_t y, std::uint64_t z) { return from + (z * size.y + y) * size.x; };
    RowPooler<Stored> pooler(info, pooling, size.x, factor.x);
    for (std::uint64_t z = 0; z < size.z; z += factor.z) {
      const std::uint64_t last_z = std::min(z + factor.z, size.z) - 1;
      for (std::uint64_t y = 0; y < size.y; y += factor.y) {
        const std::uint64_t last_y = std::min(y + factor.y, size.y) - 1;
        pooler.pool({row(y, z), row(last_y, z), row(y, last_z), row(last_y, last_z)},
                    to + ((at.z + z / factor.z) * pitch.y + at.y + y / factor.y) * pitch.x + at.x);
      }
    }
  });
}

}  // namespace pitchlight

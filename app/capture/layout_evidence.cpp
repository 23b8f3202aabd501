// The raw guesser proposes a layout. Test patterns and slanted objects mislead it, so its layout is believed
// only if neighbours are more alike under it than under the call's, and it accounts for the buffer's size
// too.
#include "app/capture/layout_evidence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/capture/type_evidence.hpp"
#include "io/volume/raw/guess.hpp"
#include "io/volume/raw/guess_strides.hpp"

namespace pitchlight {
namespace {

constexpr std::uint64_t fewest_rows = 32, fewest_bytes = 16384, malloc_slack = 4096 + 16;
constexpr double clear_evidence = 0.2;
constexpr double smoother = 0.9, far_smoother = 0.6;  // Ratios of roughness.

std::string field_of(const trace::RecordedCall& call, std::initializer_list<std::string_view> names) {
  const auto found = std::ranges::find_first_of(call.fields, names, {}, &trace::Field::name);
  return found != call.fields.end() ? found->name : "";
}

// Distances between voxels, in voxels.
struct Layout {
  std::uint64_t width = 0, height = 0;

  std::uint64_t slice() const { return width * height; }
};

class LayoutSearch {
 public:
  LayoutSearch(const io::Bytes& source, const trace::Write& write, copy3d::Format format,
               const std::vector<io::SampleBlock>& blocks)
      : source_(source),
        rows_(write.source_rows),
        capacity_(write.source_capacity),
        format_(format),
        voxel_(format.size().value()),
        told_{rows_.row_step / voxel_, rows_.size.z > 1 ? rows_.slice_step / rows_.row_step : rows_.size.y},
        finder_(source, coding_of(format), blocks) {}

  Layout told() const { return told_; }
  Size3 size_of(Layout layout) const {
    return {layout.width, layout.height, told_.slice() * rows_.size.z / layout.slice()};
  }

  std::optional<Layout> better_layout() const {
    const std::uint64_t width = smoothest(finder_.width_evidence(), 1, told_.width);
    const std::uint64_t height =
        smoothest(finder_.height_evidence(width), width, width == told_.width ? told_.height : 0);
    const Layout found{width, height};
    if (height == 0 || (width == told_.width && (height == told_.height || rows_.size.z < 3)))
      return std::nullopt;
    const bool same_width = width == told_.width;
    const std::uint64_t own = same_width ? height : width, given = same_width ? told_.height : told_.width;
    const double ratio = same_width ? roughness(found.slice()) / roughness(told_.slice())
                                    : roughness(width) / roughness(given);
    const bool far_off =
        std::max(own, given) - std::min(own, given) > 2 && (same_width || height == told_.height);
    // A multiple of the real distance skips rows or slices on purpose, unless the axes are merely swapped.
    const std::uint64_t multiple = (given + own / 2) / own,
                        off = std::max(given, multiple * own) - std::min(given, multiple * own);
    if (multiple > 1 && off <= 2 * multiple && !swaps_axes(found)) return std::nullopt;
    return (ratio < smoother && fits_buffer(found)) || (ratio < far_smoother && far_off)
               ? std::optional(found)
               : std::nullopt;
  }

  bool swaps_axes(Layout layout) const {
    const auto sides = [](Size3 size) { return std::array{size.x, size.y, size.z}; };
    const bool packed = rows_ == trace::Rows::packed(rows_.size);
    return packed && !only_it_fills_buffer(layout) &&
           std::ranges::is_permutation(sides(size_of(layout)), sides(size_of(told_)));
  }

 private:
  // The mean difference between voxels that lie `distance` apart.
  double roughness(std::uint64_t distance) const {
    constexpr std::uint64_t places = 512, length = 256;
    const std::uint64_t voxels = source_.size() / voxel_,
                        reach = std::max(distance, std::min(told_.slice(), voxels / 2)) + length;
    double sum = 0;
    for (std::uint64_t i = 0; i < places && reach <= voxels; ++i) {
      const std::uint64_t first = (i * 0x9e3779b97f4a7c15 >> 16U) % (voxels - reach + 1);
      const std::vector<float> here = read_elements(source_, format_, first, length),
                               there = read_elements(source_, format_, first + distance, length);
      for (std::uint64_t x = 0; x < length; ++x) {
        const double difference = std::abs(static_cast<double>(here[x]) - there[x]);
        if (difference < 1e30) sum += difference;
      }
    }
    return sum;
  }

  // The likely length at which voxels are most alike, or `given` if none does better. 0 gives none.
  std::uint64_t smoothest(const std::vector<double>& evidence, std::uint64_t unit,
                          std::uint64_t given) const {
    std::uint64_t best = given;
    double least = given != 0 ? roughness(given * unit) : INFINITY;
    const double along_row = roughness(1);
    for (const std::uint64_t length : io::likely_lengths(evidence)) {
      const bool is_echo = best != 0 && length + 2 >= 2 * best && (length + 2) % best <= 4;
      if (evidence[length] < clear_evidence || is_echo ||
          (given < evidence.size() && evidence[length] < evidence[given] && given % length != 0))
        continue;
      // A pattern that merely repeats is far smoother at its period than from one voxel to the next.
      const double rough = roughness(length * unit);
      if (rough < 0.15 * along_row || rough >= least) continue;
      best = length;
      least = rough;
    }
    return best;
  }

  bool only_it_fills_buffer(Layout layout) const {
    const auto fills = [&](Layout any) {
      return capacity_ - any.slice() * rows_.size.z * voxel_ < malloc_slack;
    };
    return fills(layout) && !fills(told_);
  }

  bool fits_buffer(Layout layout) const {
    return swaps_axes(layout) || layout.slice() == told_.slice() || only_it_fills_buffer(layout);
  }

  const io::Bytes& source_;
  trace::Rows rows_;
  std::uint64_t capacity_;
  copy3d::Format format_;
  std::uint64_t voxel_;
  Layout told_;
  io::StrideFinder finder_;
};

}  // namespace

bool can_show_layout(const trace::Write& write) {
  const trace::Rows& rows = write.source_rows;
  return rows.size.y > 1 && rows.size.y * rows.size.z >= fewest_rows && rows.bytes() >= fewest_bytes;
}

std::optional<copy3d::Finding> layout_mismatch(const SavedBytes& source, const trace::Write& write,
                                               const trace::CapturedVolume& volume,
                                               const trace::RecordedCall& call) {
  const std::vector<io::SampleBlock> blocks = source.sample_from_start();
  const copy3d::Format format = shown_format(volume);
  const std::uint64_t voxel = format.size().value();
  if (write.source_rows.row_step % voxel != 0) return std::nullopt;
  if (auto finding = volume.is_array ? type_mismatch(blocks, format) : std::nullopt) return finding;

  const LayoutSearch search(source, write, format, blocks);
  const std::optional<Layout> found = search.better_layout();
  if (!found) return std::nullopt;
  const Layout told = search.told();
  const std::string pitch = field_of(call, {"srcPtr.pitch", "srcPitch", "spitch"});
  if (search.swaps_axes(*found)) {
    const std::string size = to_string(search.size_of(*found));
    return copy3d::Finding{
        "data-axis-order", pitch,
        fmt::format(
            "The data looks like {} voxels, with the first axis running fastest, but the call says {}.", size,
            to_string(search.size_of(told))),
        fmt::format("Give the sizes as width, height and depth: {}. A NumPy shape or a C array lists them "
                    "the other way round.",
                    size),
        false};
  }
  if (found->width != told.width) {
    return copy3d::Finding{
        "data-row-length", pitch,
        fmt::format("The data's rows look {} voxels long ({} bytes), but the call steps {} bytes from one "
                    "row to the next.",
                    found->width, found->width * voxel, told.width * voxel),
        fmt::format("Set the source's pitch to {}, and check the width.", found->width * voxel), false};
  }
  return copy3d::Finding{
      "data-slice-height", field_of(call, {"srcPtr.ysize", "srcHeight"}),
      fmt::format(
          "The data's slices look {} rows high, but the call steps {} rows from one slice to the next.",
          found->height, told.height),
      fmt::format("Give the source {} rows in a slice, and check the height.", found->height), false};
}

}  // namespace pitchlight

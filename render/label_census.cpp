#include "render/label_census.hpp"

#include <fmt/core.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <unordered_set>

#include "render/layers.hpp"
#include "render/quantities.hpp"
#include "render/reduction.hpp"

namespace pitchlight {
namespace {

using Ids = std::unordered_set<std::int32_t>;

void note(const VolumeInfo& info, double stored, Ids& ids) {
  const double value = info.to_physical(stored);
  if (!std::isfinite(value)) return;
  if (value != std::floor(value)) {
    throw InputError(fmt::format("{} is not a segmentation: it holds {:.7g}, and labels are whole numbers.",
                                 info.name, value));
  }
  if (value > greatest_label_id) {
    throw InputError(fmt::format("{} holds the label {:.10g}, and the greatest that can be drawn is {}.",
                                 info.name, value, grouped(greatest_label_id)));
  }
  if (value > 0) ids.insert(static_cast<std::int32_t>(value));
}

// Labels come in long runs, so only the first voxel of each is decoded.
template <std::size_t Width>
void note_runs(const VolumeSource& source, std::span<const std::byte> voxels, Ids& ids) {
  for (std::size_t at = 0; at < voxels.size(); at += Width) {
    if (at > 0 && std::memcmp(&voxels[at], &voxels[at - Width], Width) == 0) continue;
    double stored = 0;
    decode_voxels(voxels.subspan(at, Width), source.info().type, source.byte_order(), {&stored, 1});
    note(source.info(), stored, ids);
  }
}

Box voxel_extent(const VolumeInfo& info) {
  return {glm::dvec3(-0.5), to_vector(info.size) - 0.5};
}

bool reaches(const VolumeInfo& from, const VolumeInfo& to) {
  const Box reach = bounds_in(to, from, voxel_extent(from)), own = voxel_extent(to);
  return glm::all(glm::lessThan(reach.low, own.high)) && glm::all(glm::lessThan(own.low, reach.high));
}

std::string place_text(const VolumeInfo& info) {
  const auto [low, high] = bounds_in({}, info, drawn_box(info.size));
  return fmt::format("({:.4g}, {:.4g}, {:.4g}) to ({:.4g}, {:.4g}, {:.4g})", low.x, low.y, low.z, high.x,
                     high.y, high.z);
}

}  // namespace

std::vector<std::int32_t> find_label_ids(const VolumeSource& source, Selection selection,
                                         const Progress& progress) {
  constexpr std::uint64_t piece_bytes = 256 << 10;
  const VolumeInfo& info = source.info();
  const Size3 size = info.size;
  const std::uint64_t row_bytes = size.x * bytes_of(info.type);
  const std::uint64_t rows = std::clamp<std::uint64_t>(piece_bytes / row_bytes, 1, size.y);
  tbb::enumerable_thread_specific<Ids> found;
  std::atomic<std::uint64_t> slices_done = 0;
  tbb::parallel_for(std::uint64_t{0}, size.z, [&](std::uint64_t z) {
    std::vector<std::byte> piece;
    for (std::uint64_t y = 0; y < size.y; y += rows) {
      const Region region{{0, y, z}, {size.x, std::min(rows, size.y - y), 1}};
      piece.resize(region.size.y * row_bytes);
      source.read(region, selection, piece);
      visit_type(info.type, [&](auto zero) { note_runs<sizeof zero>(source, piece, found.local()); });
    }
    progress.advance(static_cast<double>(++slices_done) / static_cast<double>(size.z));
  });
  std::vector<std::int32_t> ids;
  for (const Ids& some : found) ids.insert(ids.end(), some.begin(), some.end());
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  return ids;
}

void check_labels_fit(const VolumeInfo& labels, const VolumeInfo& scan) {
  if (!reaches(labels, scan) || !reaches(scan, labels)) {
    throw InputError(fmt::format(
        "The labels of {} do not overlap {}: they lie from {}, and the scan from {}. Check that both files "
        "keep their origin and orientation.",
        labels.name, scan.name, place_text(labels), place_text(scan)));
  }
  if (labels.frames > 1 && scan.frames > 1 && labels.frames != scan.frames) {
    throw InputError(
        fmt::format("{} has {} time steps and {} has {}. Labels need as many as the scan, or one.",
                    labels.name, labels.frames, scan.name, scan.frames));
  }
}

std::string label_channels_note(const VolumeInfo& labels) {
  if (labels.channels == 1) return "";
  return fmt::format("{} has {} channels. Only the first is read as label ids.", labels.name,
                     labels.channels);
}

Box bounds_in(const VolumeInfo& to, const VolumeInfo& from, const Box& box) {
  Box bounds{glm::dvec3(HUGE_VAL), glm::dvec3(-HUGE_VAL)};
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 side(corner & 1, (corner >> 1) & 1, corner >> 2);
    const glm::dvec3 index = to.to_index(from.to_world(glm::mix(box.low, box.high, side)));
    bounds = {glm::min(bounds.low, index), glm::max(bounds.high, index)};
  }
  return bounds;
}

}  // namespace pitchlight

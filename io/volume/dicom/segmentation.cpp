#include "io/volume/dicom/segmentation.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "io/base/text.hpp"
#include "io/volume/data/segment_painter.hpp"
#include "io/volume/dicom/plane_bytes.hpp"
#include "io/volume/dicom/segment_grid.hpp"
#include "io/volume/dicom/segment_list.hpp"
#include "io/volume/geometry.hpp"

namespace pitchlight::io::dicom {
namespace {

bool is_of_type(const DicomFile& file, std::string_view type) {
  return file.text("segmentation_type"_tag) == type;
}

// The pixels of every frame, as runs that are not the background.
class Frames {
 public:
  Frames(const Stack& stack, const Progress& progress) : size_(stack.slices.front().front().size) {
    std::vector<Plane> whole_bytes;
    for (const Slice& slice : stack.slices) {
      for (const Plane& plane : slice) {
        if (holds_bits(*plane.file)) continue;
        places_.emplace(&plane, whole_bytes.size());
        whole_bytes.push_back(plane);
        whole_bytes.back().values = {};
        if (plane.format.samples != 1 || plane.format.type != whole_bytes.front().format.type)
          refuse(plane.file->path, "The segmentation's frames are in colour, or differ in depth.");
      }
    }
    if (whole_bytes.empty()) return;
    StoredVolume volume{.info = {.size = {size_.x, size_.y, whole_bytes.size()}}};
    attach_planes(volume, std::move(whole_bytes), {progress.stop});
    source_.emplace(std::move(volume));
  }

  // Calls `visit(first_pixel, pixels, stored_value)`.
  template <class Visit>
  void for_each_run(const Plane& plane, Visit visit) const {
    if (holds_bits(*plane.file)) return visit_bits(plane, visit);
    const VolumeSource& source = source_.value();
    const VoxelType type = source.info().type;
    std::vector<std::byte> stored(size_.x * size_.y * bytes_of(type));
    source.read({{0, 0, places_.at(&plane)}, {size_.x, size_.y, 1}}, {}, stored);
    std::vector<double> row(size_.x);
    for (std::uint64_t y = 0; y < size_.y; ++y) {
      decode_voxels(std::span(stored).subspan(y * size_.x * bytes_of(type)), type, source.byte_order(), row);
      for (std::uint64_t x = 0, end = 0; x < size_.x; x = end) {
        for (end = x + 1; end < size_.x && row[end] == row[x];) ++end;
        if (row[x] >= 1)
          visit(y * size_.x + x, end - x, static_cast<std::uint32_t>(std::min(row[x], 65535.0)));
      }
    }
  }

 private:
  // The first pixel is a byte's lowest bit. A frame need not begin with a byte.
  template <class Visit>
  void visit_bits(const Plane& plane, Visit visit) const {
    const DicomFile& file = *plane.file;
    const std::uint64_t pixels = size_.x * size_.y, start = plane.frame * bits_per_frame(file, pixels);
    const std::uint64_t lead = start % 8, end = lead + pixels;
    const std::string bytes = file.bytes()->text(file.pixels.front().offset + start / 8, divide_up(end, 8));
    const auto pass = [&](std::uint64_t bit, bool set) {
      while (bit < end) {
        const auto byte = static_cast<std::uint8_t>(bytes.at(bit / 8));
        const auto others =
            static_cast<std::uint8_t>(static_cast<std::uint8_t>(set ? ~byte : byte) >> bit % 8);
        if (others != 0) return std::min(end, bit + std::countr_zero(others));
        bit += 8 - bit % 8;
      }
      return end;
    };
    for (std::uint64_t first = pass(lead, false); first < end;) {
      const std::uint64_t after = pass(first, true);
      visit(first - lead, after - first, 1);
      first = pass(after, false);
    }
  }

  glm::u64vec2 size_;
  std::map<const Plane*, std::uint64_t> places_;  // In source_.
  std::optional<StoredSource> source_;            // Of the frames that are not packed bits.
};

class Segments {
 public:
  Segments(const Stack& stack, const SegmentGrid& grid, const Progress& progress)
      : grid_(grid), frames_(stack, progress) {
    // In order, so that the ids do not depend on which thread is first.
    for (const Slice& slice : stack.slices) {
      for (const Plane& plane : slice)
        id_of(*plane.file, is_of_type(*plane.file, "LABELMAP") ? 0 : number_of(plane));
    }
  }

  std::vector<LabelInfo> labels() const { return list_.labels(); }

  void paint(SegmentPainter& painter, std::uint64_t slice_voxels, const Progress& progress) {
    for_each_run(progress, [&](std::uint64_t z, std::uint64_t first, std::uint64_t pixels, std::uint16_t id) {
      painter.paint(z * slice_voxels + first, pixels, id);
    });
  }

 private:
  static std::uint32_t number_of(const Plane& plane) {
    return std::max(plane.file->binary("referenced_segment"_tag, 1, plane.frame), 1U);
  }

  std::uint16_t id_of(const DicomFile& file, std::uint32_t number) {
    const std::scoped_lock lock(mutex_);
    return list_.id_of(file, number);
  }

  // Calls `visit(z, first_pixel, pixels, id)` on all cores. One thread has all the frames of a slice.
  template <class Visit>
  void for_each_run(const Progress& progress, Visit visit) {
    std::atomic<double> done = 0;
    tbb::parallel_for(std::size_t{0}, grid_.slices.size(), [&](std::size_t z) {
      for (const Plane& plane : grid_.slices[z] == nullptr ? std::span<const Plane>() : *grid_.slices[z]) {
        const DicomFile& file = *plane.file;
        const bool map = is_of_type(file, "LABELMAP");
        const std::uint32_t whole =
            is_of_type(file, "FRACTIONAL") ? file.binary("whole_fraction"_tag, 255) : 1;
        const std::uint16_t own = map ? 0 : id_of(file, number_of(plane));
        frames_.for_each_run(plane, [&](std::uint64_t first, std::uint64_t pixels, std::uint32_t value) {
          if (2 * value >= whole) visit(z, first, pixels, map ? id_of(file, value) : own);
        });
      }
      progress.advance((done += 1) / static_cast<double>(grid_.slices.size()));
    });
  }

  const SegmentGrid& grid_;
  Frames frames_;
  std::mutex mutex_;
  SegmentList list_;
};

VolumeInfo describe(const Stack& stack, const SegmentGrid& grid) {
  const Plane& first = stack.slices.front().front();
  const glm::dvec2 spacing = first.pixel_size();
  VolumeInfo info{
      .name = "SEG series " + stack.summary.id,
      .format = "dicom",
      .size = {first.size.x, first.size.y, grid.slices.size()},
      .kind = DataKind::labels,
      .index_to_world = placement({first.along_row * spacing.x, first.down_column * spacing.y, grid.step},
                                  first.position.value_or(glm::dvec3(0.0))),
      .patient_oriented = true,
      .in_millimetres = first.spacing.has_value()};
  if (grid.resampled) {
    info.notes.push_back(
        fmt::format("The segmentation's slices are unevenly spaced. It was resampled to {:.4g} mm, from the "
                    "nearest slice.",
                    info.spacing().z));
  }
  if (is_of_type(*first.file, "FRACTIONAL")) {
    info.notes.push_back(
        fmt::format("The segments are fractions, and each has the voxels in which it is at least a half. "
                    "The fractions themselves open with --series {}:fractions.",
                    stack.summary.id));
  }
  return info;
}

}  // namespace

bool is_segmentation(const Stack& stack) {
  const Plane& first = stack.slices.front().front();
  const DicomFile& file = *first.file;
  return holds_bits(file) || (file.text("modality"_tag) == "SEG" && first.position &&
                              find_element(file.tags, "segments"_tag) != nullptr);
}

StoredVolume open_segmentation(const Stack& stack, const Progress& progress) {
  const Plane& first = stack.slices.front().front();
  const std::filesystem::path& path = first.file->path;
  if (!first.position) refuse(path, "The segmentation does not say where its frames lie.");
  const SegmentGrid grid = fit_segment_grid(stack.slices);
  StoredVolume volume{.info = describe(stack, grid), .order = std::endian::native};
  require_memory(volume.set_packed("xyzct", path), path);
  Segments segments(stack, grid, progress);
  VolumeInfo& info = volume.info;
  SegmentPainter painter(info, path);
  segments.paint(painter, info.size.x * info.size.y, progress);
  info.label_info = segments.labels();
  const bool wide = !info.label_info.empty() && info.label_info.back().id > UINT8_MAX;
  volume.type = stored_type(wide ? VoxelType::uint16 : VoxelType::uint8);
  painter.finish(volume);
  std::set<std::filesystem::path> files;
  for (const Slice& slice : stack.slices) {
    for (const Plane& plane : slice) files.insert(plane.file->path);
  }
  volume.files.assign(files.begin(), files.end());
  return volume;
}

}  // namespace pitchlight::io::dicom

#include "io/volume/dicom/stack.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <set>

#include "io/base/text.hpp"

namespace pitchlight::io::dicom {
namespace {

constexpr std::size_t max_stacks = 4096;
constexpr double direction_tolerance = 0.01;
constexpr double step_tolerance = 0.3;  // Of a step.

bool share_stack(const Plane& a, const Plane& b) {
  if (a.position.has_value() != b.position.has_value()) return false;
  if (!a.position) return a.file == b.file || (frame_count(*a.file) == 1 && frame_count(*b.file) == 1);
  return glm::distance(a.along_row, b.along_row) + glm::distance(a.down_column, b.down_column) <
         direction_tolerance;
}

std::vector<Slice> into_slices(std::vector<Plane> planes) {
  const Plane first = planes.front();
  const auto height = [&](const Plane& plane) {
    if (plane.position) return glm::dot(*plane.position, first.normal());
    return plane.instance + plane.level;
  };
  const double same_place = first.position ? 0.02 * first.pixel_size().x : 0;
  std::ranges::stable_sort(planes, {}, height);
  std::vector<Slice> slices;
  for (const Plane& plane : planes) {
    const Plane* before = slices.empty() ? nullptr : &slices.back().front();
    if (before == nullptr || height(plane) - height(*before) > same_place ||
        (!plane.position && plane.file != before->file))
      slices.emplace_back();
    slices.back().push_back(plane);
  }
  return slices;
}

std::string description_of(const DicomFile& file) {
  const std::string text = std::string(file.text("modality"_tag).substr(0, 16)) + " " +
                           file.as_utf8(file.value("series_description"_tag));
  return printable(trimmed(text));
}

SeriesSummary summary_of(std::span<const Slice> slices) {
  std::set<const DicomFile*> files;
  for (const Slice& slice : slices) {
    for (const Plane& plane : slice) files.insert(plane.file);
  }
  const Plane& first = slices.front().front();
  const std::size_t frames =
      std::ranges::min_element(slices, {}, [](const Slice& slice) { return slice.size(); })->size();
  return {.description = description_of(*first.file) + (frames > 1 ? fmt::format(", {} frames", frames) : ""),
          .size = {first.size.x, first.size.y, slices.size()},
          .files = files.size()};
}

bool continues(std::span<const Slice> run, const Slice& next) {
  const Plane &before = run.back().front(), &after = next.front();
  if (next.size() != run.back().size()) return false;
  if (!after.position) return after.instance - before.instance <= 1;
  if (run.size() == 1) return true;
  const glm::dvec3 usual =
      (*before.position - *run.front().front().position) / static_cast<double>(run.size() - 1);
  return glm::distance(*after.position - *before.position, usual) <= step_tolerance * glm::length(usual);
}

}  // namespace

std::vector<Stack> make_stacks(const std::vector<Plane>& planes) {
  std::vector<std::vector<Plane>> parts;
  for (const Plane& plane : planes) {
    auto part =
        std::ranges::find_if(parts, [&](const auto& other) { return share_stack(other.front(), plane); });
    if (part == parts.end() && parts.size() == max_stacks)
      refuse(plane.file->path, fmt::format("The series has more than {} orientations.", max_stacks));
    (part == parts.end() ? parts.emplace_back() : *part).push_back(plane);
  }
  std::vector<Stack> stacks;
  for (std::vector<Plane>& part : parts) {
    std::vector<Slice> slices = into_slices(std::move(part));
    stacks.push_back({summary_of(slices), std::move(slices)});
  }
  return stacks;
}

std::vector<Part> parts_of(const Stack& stack) {
  const std::span<const Slice> slices = stack.slices;
  std::vector<Part> parts;
  for (std::size_t first = 0, end = 1; end <= slices.size(); ++end) {
    const std::span<const Slice> run = slices.subspan(first, end - first);
    if (end < slices.size() && continues(run, slices[end])) continue;
    SeriesSummary summary = summary_of(run);
    summary.id = fmt::format("{}:{}", stack.summary.id, parts.size() + 1);
    summary.description +=
        printable(fmt::format(", {} to {}", run.front().front().file_name(), run.back().front().file_name()));
    parts.push_back({std::move(summary), run});
    first = end;
  }
  return parts;
}

}  // namespace pitchlight::io::dicom

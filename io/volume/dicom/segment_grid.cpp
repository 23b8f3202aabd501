#include "io/volume/dicom/segment_grid.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io::dicom {
namespace {

constexpr double tolerance = 0.1;  // Of a step.
constexpr double most_resampled_steps = 2047;

// How many steps of about `step` lead from the first height to the last, if each height lies on one. They are
// counted gap by gap, since a rounded spacing would be off by whole steps over a long series.
std::optional<double> steps_of(const std::vector<double>& heights, double step) {
  std::vector<double> places{0};
  for (std::size_t i = 1; i < heights.size(); ++i) {
    const double steps = (heights[i] - heights[i - 1]) / step;
    if (!(steps > 0.5 && std::abs(steps - std::round(steps)) <= tolerance + steps / 500)) return std::nullopt;
    places.push_back(places.back() + std::round(steps));
  }
  for (std::size_t i = 1; i < heights.size(); ++i) {
    if (std::abs(heights[i] / heights.back() * places.back() - places[i]) > 2 * tolerance)
      return std::nullopt;
  }
  return places.back();
}

// In the order of trust. Slices can be thinner or thicker than their spacing, so a gap that recurs comes
// first.
std::vector<double> likely_spacings(const DicomFile& file, const std::vector<double>& gaps) {
  const double least = gaps.front(), thickness = std::abs(file.number("slice_thickness"_tag, 0));
  const bool recurs = gaps.size() > 1 && gaps[1] - least < tolerance * least;
  return {std::abs(file.number("slice_spacing"_tag, 0)), recurs ? least : 0, thickness, least};
}

// Each stored slice reaches halfway to its neighbours, unless the gap is too wide for them to be neighbours.
void take_nearest(std::span<const Slice> slices, const std::vector<double>& heights, SegmentGrid& grid) {
  const auto gap_after = [&](std::size_t i) {
    return i + 1 < heights.size() ? heights[i + 1] - heights[i] : 0;
  };
  const auto thickness = [&](std::size_t i) {
    return std::abs(slices[i].front().file->number("slice_thickness"_tag, 0, slices[i].front().frame));
  };
  const double step = heights.back() / static_cast<double>(grid.slices.size() - 1);
  std::size_t below = 0;
  for (std::size_t z = 0; z < grid.slices.size(); ++z) {
    const double height = static_cast<double>(z) * step;
    while (below + 2 < heights.size() && heights[below + 1] <= height) ++below;
    const std::size_t nearer = below + (height - heights[below] > gap_after(below) / 2 ? 1 : 0);
    const double usual =
        std::max({step, thickness(nearer), gap_after(below + 1), below > 0 ? gap_after(below - 1) : 0});
    if (gap_after(below) < 1.5 * usual || std::abs(height - heights[nearer]) <= usual / 2)
      grid.slices[z] = &slices[nearer];
  }
}

void check_in_line(std::span<const Slice> slices, const std::vector<double>& heights, glm::dvec3 per_height) {
  const Plane& first = slices.front().front();
  const glm::dvec3 origin = first.position.value_or(glm::dvec3(0.0));
  for (std::size_t z = 0; z < slices.size(); ++z) {
    for (const Plane& plane : slices[z]) {
      if (plane.size != first.size ||
          glm::distance(plane.pixel_size() / first.pixel_size(), glm::dvec2(1.0)) > 1e-3 ||
          glm::distance(plane.position.value_or(origin), origin + per_height * heights[z]) >
              first.pixel_size().x / 2)
        refuse(plane.file->path,
               "The segmentation's frames differ in size, or lie side by side, so they make no one volume.");
    }
  }
}

}  // namespace

SegmentGrid fit_segment_grid(std::span<const Slice> slices) {
  const Plane& first = slices.front().front();
  const auto offset = [&](const Slice& slice) {
    return slice.front().position.value() - first.position.value();
  };
  std::vector<double> heights, gaps;
  for (const Slice& slice : slices) heights.push_back(glm::dot(offset(slice), first.normal()));
  if (slices.size() == 1) {
    check_in_line(slices, heights, first.normal());
    return {first.normal() * std::abs(stated_slice_spacing(*first.file)), {&slices.front()}};
  }
  check_in_line(slices, heights, offset(slices.back()) / heights.back());
  for (std::size_t i = 1; i < heights.size(); ++i) gaps.push_back(heights[i] - heights[i - 1]);
  std::ranges::sort(gaps);
  std::optional<double> even;
  for (const double spacing : likely_spacings(*first.file, gaps)) {
    if (!even && spacing > 0) even = steps_of(heights, spacing);
  }
  const double most = std::max(most_resampled_steps, 4 * static_cast<double>(slices.size()));
  const double steps = even.value_or(std::min(std::ceil(heights.back() / gaps.front()), most));
  if (!(steps >= 1 && steps < max_voxels_per_side))
    refuse(first.file->path, fmt::format("The segmentation spans more than the limit of {} slices.",
                                         grouped(max_voxels_per_side)));
  SegmentGrid grid{offset(slices.back()) / steps,
                   std::vector<const Slice*>(static_cast<std::size_t>(steps) + 1), !even};
  if (!even) take_nearest(slices, heights, grid);
  for (std::size_t i = 0; even && i < slices.size(); ++i)
    grid.slices.at(std::lround(heights[i] / heights.back() * steps)) = &slices[i];
  return grid;
}

}  // namespace pitchlight::io::dicom

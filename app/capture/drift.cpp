// Each new voxel is fitted, by least squares, as a weighted sum of the 27 old ones around it. The centre of
// those weights is the shift, whatever blur or gain comes with it.
#include "app/capture/drift.hpp"

#include <fmt/core.h>
#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>

namespace pitchlight {
namespace {

constexpr std::size_t neighbours = 27, centre = 13;
constexpr std::uint64_t most_voxels_read = 1U << 25, most_slice_voxels = 1U << 24, samples_per_slice = 400,
                        fewest_samples = 60;
constexpr double most_unexplained = 0.2;  // Of the squared change.
constexpr double tolerance = 0.12;        // Voxels.

using Sample = std::array<double, neighbours + 1>;  // The old voxels, and last the change.

glm::ivec3 offset_of(std::size_t neighbour) {
  const int index = static_cast<int>(neighbour);
  return {index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1};
}

class Fit {
 public:
  void add(const Sample& sample) {
    if (!std::ranges::all_of(sample, [](double value) { return std::isfinite(value); })) return;
    for (std::size_t i = 0; i < sample.size(); ++i) {
      for (std::size_t j = 0; j < sample.size(); ++j) sums_[i][j] += sample[i] * sample[j];
    }
    ++count_;
  }

  // The weights that give the change.
  std::optional<Sample> solve() const {
    std::array<Sample, neighbours + 1> rows = sums_;
    const double change = sums_.back().back();
    if (count_ < fewest_samples || change == 0) return std::nullopt;
    // This shares the weight evenly along an axis on which nothing varies.
    for (std::size_t i = 0; i < neighbours; ++i) rows[i][i] += 1e-6 * change + 1e-12 * sums_[centre][centre];
    for (std::size_t pivot = 0; pivot < neighbours; ++pivot) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const double factor = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
        for (std::size_t j = 0; j < rows.size(); ++j) rows[i][j] -= factor * rows[pivot][j];
      }
    }
    if (!(rows.back().back() < most_unexplained * change)) return std::nullopt;
    Sample weights{};
    for (std::size_t i = 0; i < neighbours; ++i) weights[i] = rows[i].back() / rows[i][i];
    return weights;
  }

 private:
  std::array<Sample, neighbours + 1> sums_{};
  std::uint64_t count_ = 0;
};

// `old` is three slices, and `fresh` the middle one's new values. The outermost voxels are left out.
void sample_slice(const std::vector<float>& old, const std::vector<float>& fresh, Size3 size, Fit& fit) {
  const std::uint64_t slice = size.x * size.y;
  std::vector<std::uint64_t> changed;
  for (std::uint64_t y = 1; y + 1 < size.y; ++y) {
    for (std::uint64_t at = y * size.x + 1; at + 1 < (y + 1) * size.x; ++at) {
      if (fresh[at] != old[slice + at]) changed.push_back(at);
    }
  }
  const std::uint64_t count = std::min<std::uint64_t>(changed.size(), samples_per_slice);
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t at = changed[i * changed.size() / count];
    Sample sample;
    for (std::size_t n = 0; n < neighbours; ++n) {
      const glm::ivec3 offset = offset_of(n);
      sample[n] = old[(1 + offset.z) * slice + at + offset.y * size.x + offset.x];
    }
    sample.back() = fresh[at] - sample[centre];
    fit.add(sample);
  }
}

}  // namespace

std::optional<glm::dvec3> shift_between(const io::Bytes& before, const io::Bytes& after,
                                        const trace::CapturedVolume& volume) {
  const Size3 size = size_of(volume);
  const std::uint64_t slice = size.x * size.y;
  if (slice > most_slice_voxels) return std::nullopt;
  Fit fit;
  for (std::uint64_t z = 1; z + 1 < size.z; z += divide_up(size.voxels(), most_voxels_read)) {
    sample_slice(read_elements(before, shown_format(volume), (z - 1) * slice, 3 * slice),
                 read_elements(after, shown_format(volume), z * slice, slice), size, fit);
  }
  const std::optional<Sample> weights = fit.solve();
  if (!weights) return std::nullopt;
  double gain = 1;
  glm::dvec3 moment(0.0);
  for (std::size_t n = 0; n < neighbours; ++n) {
    gain += (*weights)[n];
    moment -= (*weights)[n] * glm::dvec3(offset_of(n));
  }
  return gain > 0.1 ? std::optional(moment / gain) : std::nullopt;
}

std::optional<copy3d::Finding> drift_finding(std::span<const glm::dvec3> shifts,
                                             const trace::CapturedVolume& volume) {
  if (shifts.size() < 2) return std::nullopt;
  // A coordinate that is half a voxel short moves the contents up each axis: by half a voxel if it is
  // filtered, and by a whole one if it is rounded down or if two arrays take turns.
  const glm::dvec3 step = glm::round(2.0 * shifts.back()) / 2.0;
  const bool steady = std::ranges::all_of(shifts, [&](glm::dvec3 shift) {
    return glm::all(glm::lessThan(glm::abs(shift - step), glm::dvec3(tolerance)));
  });
  const double largest = std::max({step.x, step.y, step.z});
  if (!steady || (largest != 1 && (largest != 0.5 || volume.filter != trace::Filter::linear)))
    return std::nullopt;
  std::string axes;
  for (int axis = 0; axis < 3; ++axis) {
    if (step[axis] != 0 && step[axis] != largest) return std::nullopt;
    if (step[axis] != 0)
      axes += fmt::format("{}{:.2f} along {}", axes.empty() ? "" : ", ", shifts.back()[axis], "xyz"[axis]);
  }
  return copy3d::Finding{
      "missing-half", "",
      fmt::format("The contents of {} moved by {} in each of {} passes: {}. A texture that is read at a "
                  "voxel's corner, not its centre, does that.",
                  volume.name, largest == 1 ? "a whole voxel" : "half a voxel", shifts.size(), axes),
      "Add the missing + 0.5f, as in tex3D(texture, x + 0.5f, y + 0.5f, z + 0.5f), before any division by "
      "the size. If the volume is meant to move, the kernel is right.",
      false};
}

}  // namespace pitchlight

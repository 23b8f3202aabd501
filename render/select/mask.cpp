#include "render/select/mask.hpp"

#include <glm/common.hpp>

#include <algorithm>

namespace pitchlight {
namespace {

// With the voxels that touch them by a face. A part's surface lies between the two, so that layer keeps it
// smooth, and would be left as a ghost of a part that is removed.
void mark_parts(const Parts& parts, glm::dvec3 first, glm::dvec3 step, std::span<std::uint8_t> inside) {
  constexpr std::array<glm::dvec3, 7> around{
      {{0, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}}};
  if (step != glm::dvec3(1, 0, 0)) {
    for (std::size_t i = 0; i < inside.size(); ++i) {
      const auto is_part = [&](glm::dvec3 shift) {
        return parts.id_at(first + step * static_cast<double>(i) + shift) != 0;
      };
      inside[i] = std::ranges::any_of(around, is_part) ? 1 : 0;
    }
    return;
  }
  for (const glm::dvec3 shift : around) {
    const glm::i64vec3 voxel(glm::floor(first + shift + 0.5));
    const auto place = [&](std::int64_t x) {
      return inside.begin() + std::clamp<std::int64_t>(x - voxel.x, 0, std::ssize(inside));
    };
    for (const Parts::Run& run : parts.row(voxel.y, voxel.z)) {
      if (run.id != 0) std::fill(place(run.first), place(run.end), 1);
    }
  }
}

}  // namespace

Mask::Mask(const VolumeSource& scan, const MaskSteps& steps, const Progress& progress, const Mask* earlier) {
  const auto shared = static_cast<std::size_t>(
      earlier != nullptr ? std::ranges::mismatch(steps, earlier->steps_).in1 - steps.begin() : 0);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (i < shared) {
      shapes_.push_back(earlier->shapes_[i]);
    } else if (const auto* threshold = std::get_if<Threshold>(&steps[i].shape)) {
      shapes_.emplace_back(std::make_shared<const Parts>(scan, *threshold, *this, Parts::Keep::voxels,
                                                         progress.share(i - shared, steps.size() - shared)));
    } else {
      shapes_.emplace_back(PlacedLasso(std::get<Lasso>(steps[i].shape), scan.info()));
    }
    steps_.push_back(steps[i]);
  }
}

Mask Mask::for_grid(const glm::dmat4& to_this) const {
  Mask other = *this;
  other.to_scan_ *= to_this;
  return other;
}

Mask Mask::within(const Box& box) const {
  Mask narrower = *this;
  narrower.box_ = box;
  return narrower;
}

std::vector<std::uint8_t> Mask::left_along(glm::dvec3 first, std::size_t count) const {
  std::vector<std::uint8_t> left(count, 1), inside;
  first = to_scan_ * glm::dvec4(first, 1);
  const glm::dvec3 step = to_scan_[0];
  for (std::size_t x = 0; x < count && box_; ++x) {
    const glm::dvec3 index = first + step * static_cast<double>(x);
    left[x] = glm::clamp(index, box_->low, box_->high) == index ? 1 : 0;
  }
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    inside.assign(count, 0);
    if (const auto* lasso = std::get_if<PlacedLasso>(&shapes_[i])) {
      lasso->each_stretch(first, step, count, [&](std::size_t from, std::size_t end) {
        std::ranges::fill(std::span(inside).subspan(from, end - from), 1);
      });
    } else {
      mark_parts(*std::get<std::shared_ptr<const Parts>>(shapes_[i]), first, step, inside);
    }
    const std::uint8_t removes = steps_[i].keeps ? 0 : 1;
    for (std::size_t x = 0; x < count; ++x) left[x] &= static_cast<std::uint8_t>(inside[x] ^ removes);
  }
  return left;
}

BoxBits Mask::left_in(const Region& box) const {
  if (empty()) return {box, true};
  return {box, [this](Index3 first, std::span<std::uint8_t> left) {
            std::ranges::copy(left_along(to_vector(first), left.size()), left.begin());
          }};
}

}  // namespace pitchlight

#include "cuda/trace/judge/coverage.hpp"

#include "copy3d/text.hpp"

namespace pitchlight::trace {
namespace {

using copy3d::Bytes;
using copy3d::detail::text;

std::array<std::uint64_t, 3> axes_of(copy3d::Triple triple) {
  return {triple.x, triple.y, triple.z};
}

}  // namespace

void Coverage::add(copy3d::Triple origin, copy3d::Triple box) {
  furthest_ = {std::max(furthest_.x, origin.x + box.x), std::max(furthest_.y, origin.y + box.y),
               std::max(furthest_.z, origin.z + box.z)};
  if (box == size_) return lose_track();
  const std::size_t axis = box.x != size_.x ? 0 : box.y != size_.y ? 1 : 2;
  auto slab = axes_of(size_);
  slab.at(axis) = axes_of(box).at(axis);
  in_bricks_ = in_bricks_ || slab != axes_of(box) || (!filled_.empty() && axis != axis_);
  if (in_bricks_) return;
  axis_ = axis;
  filled_.resize(axes_of(size_).at(axis));
  std::fill_n(filled_.begin() + static_cast<std::ptrdiff_t>(axes_of(origin).at(axis)), slab.at(axis), true);
}

std::optional<copy3d::Finding> Coverage::width_in_bytes() const {
  if (lost_ || element_ < 2 || furthest_ != copy3d::Triple{size_.x / element_, size_.y, size_.z})
    return std::nullopt;
  const std::uint64_t width = furthest_.x;
  return copy3d::Finding{"array-width-in-bytes", "extent",
                         text("The array is ", width, " wide, but copies filled only the first ",
                              width / element_, " (", Bytes{width}, ") of every row. It takes ", element_,
                              " times the memory, and normalised coordinates are off."),
                         text("An array's width counts elements: allocate it ", width / element_, " wide."),
                         false};
}

std::optional<copy3d::Finding> Coverage::gap() const {
  if (is_untouched()) {
    return copy3d::Finding{"array-partly-written", "",
                           "A kernel was given a texture of an array that nothing had written.",
                           "Copy the volume into the array before the launch.", false};
  }
  const auto first = std::ranges::find(filled_, false), end = std::find(first, filled_.end(), true);
  if (lost_ || in_bricks_ || size_.z == 1 || first == filled_.end()) return std::nullopt;
  const std::uint64_t missing = std::count(first, filled_.end(), false);
  // As much left at each end is a border.
  if (first == filled_.begin() && missing == 2 * static_cast<std::uint64_t>(end - first) &&
      std::equal(first, end, filled_.rbegin()))
    return std::nullopt;
  const std::uint64_t unit = axis_ == 0 ? element_ : 1;
  constexpr std::array nouns{"columns", "rows", "slices"}, letters{"x", "y", "z"};
  return copy3d::Finding{
      "array-partly-written", "",
      text("A texture reads this array, but ", missing / unit, " of its ", filled_.size() / unit, " ",
           nouns.at(axis_), " had not been written. The first gap is ", letters.at(axis_), " = ",
           (first - filled_.begin()) / unit, " to ", (end - filled_.begin() - 1) / unit, "."),
      "Copy the rest before the texture is used. In a loop over slabs, round their number up, shorten the "
      "last, and advance the destination's position.",
      false};
}

}  // namespace pitchlight::trace

#include "render/frame/film.hpp"

#include <stdexcept>

namespace pitchlight {

Image Film::image(Image room) const {
  if (room.size != size_) room = Image(size_);
  pixels_.read(room.pixels);
  return room;
}

std::vector<float> Film::depths() const {
  std::vector<float> depths(has_depths_ ? size_.pixels() : 0);
  depths_.read(depths);
  return depths;
}

kernel::FilmView Film::load(const FrameRequest& request, const SampleRun* run) {
  const Tile tile = request.drawn(), held = request.area.value_or(tile);
  const auto offset_in = [&tile](const Tile& area) {
    const int x = tile.x - area.x, y = tile.y - area.y;
    if (x < 0 || y < 0 || x + tile.size.width > area.size.width || y + tile.size.height > area.size.height)
      throw std::logic_error("a tile leaves its area");
    return ImageSize{area.size.width, y}.pixels() + x;
  };
  const std::size_t count = held.size.pixels(), offset = offset_in(held);
  size_ = {};
  has_depths_ = request.depths != Depths::none;
  Rgba8* pixels =
      borrowed_ != nullptr ? reinterpret_cast<Rgba8*>(borrowed_) : pixels_.reserve(*device_, count);
  kernel::FilmView view{.pixels = reinterpret_cast<std::uint32_t*>(pixels) + offset,
                        .pitch = held.size.width};
  if (has_depths_)
    view.depths =
        (borrowed_ != nullptr ? reinterpret_cast<float*>(pixels + count) : depths_.reserve(*device_, count)) +
        offset;
  if (borrowed_ == nullptr) size_ = held.size;
  if (run == nullptr) {
    sums_ = {};
    return view;
  }
  const Tile area = run->area.value_or(held);
  if (run->first > 0 && sums_.size() < area.size.pixels())
    throw std::logic_error("a run of samples follows on from none");
  view.sums = sums_.reserve(*device_, area.size.pixels()) + offset_in(area);
  view.sums_pitch = area.size.width;
  const Tile summed = run->first > 0 ? area : tile;
  view.summed = {summed.x - tile.x, summed.y - tile.y, summed.x - tile.x + summed.size.width,
                 summed.y - tile.y + summed.size.height};
  return view;
}

}  // namespace pitchlight

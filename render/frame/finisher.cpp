#include "render/frame/finisher.hpp"

#include <algorithm>

namespace pitchlight {

Finisher::Finisher(const Tile& area, int most_rows, std::size_t most_misses)
    : most_misses_(most_misses), pixels_(static_cast<double>(area.size.pixels())) {
  for (int end = area.size.height; end > 0; end -= most_rows) {
    const int rows = std::min(most_rows, end);
    tiles_.push_back({area.x, area.y + end - rows, {area.size.width, rows}});
  }
}

FrameRequest Finisher::next(FrameRequest request) const {
  request.tile = tiles_.back();
  request.furthest_rank = furthest_rank_;
  return request;
}

Finisher::Outcome Finisher::record(const Detail& detail) {
  // With fewer than this, the loaders would stand idle, so rays look further ahead.
  constexpr std::size_t enough_misses = 96;
  constexpr std::uint32_t every_rank = 1 << 16;
  const Tile tile = tiles_.back();
  const auto pixels = static_cast<double>(tile.size.pixels());
  const bool too_broad = detail.missing > most_misses_ && furthest_rank_ == 1 && pixels > 1;
  if (!detail.complete() && !detail.crowded && !too_broad) {
    if (detail.missing < enough_misses) furthest_rank_ = std::min(2 * furthest_rank_, every_rank);
    present_pixels_ = std::max(present_pixels_, pixels * detail.fraction());
    return Outcome::waits;
  }
  tiles_.pop_back();
  furthest_rank_ = 1;
  present_pixels_ = 0;
  if (detail.complete() || pixels == 1) {
    finished_pixels_ += pixels;
    drawn_.include(detail);
    return detail.complete() ? Outcome::goes_on : Outcome::stuck;
  }
  const bool wide = tile.size.width > tile.size.height;
  Tile first = tile, second = tile;
  int ImageSize::* side = wide ? &ImageSize::width : &ImageSize::height;
  first.size.*side /= 2;
  second.size.*side -= first.size.*side;
  (wide ? second.x : second.y) += first.size.*side;
  tiles_.insert(tiles_.end(), {second, first});
  return Outcome::goes_on;
}

double Finisher::fraction() const {
  return done() ? 1 : (finished_pixels_ + present_pixels_) / pixels_;
}

}  // namespace pitchlight

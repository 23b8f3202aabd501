#include "app/frame_pacer.hpp"

#include <algorithm>
#include <cmath>

namespace pitchlight {
namespace {

// Leaves a quarter of a 60 Hz frame for the panels and the swap.
constexpr double budget_ms = 12;
// Coarser than this, the volume can no longer be recognised.
constexpr double fewest_pixels = 160 * 120;

}  // namespace

void FramePacer::restart(ImageSize size) {
  size_ = size;
  stale_ = size.pixels() > 0;
  sharp_rows_ = stale_ ? 0 : size.height;
}

double FramePacer::affordable_pixels() const {
  return std::max(ms_per_pixel_ ? budget_ms / *ms_per_pixel_ : 0, fewest_pixels);
}

std::optional<FramePacer::Step> FramePacer::next(bool interacting) const {
  if (stale_) {
    const double scale = std::sqrt(affordable_pixels() / static_cast<double>(size_.pixels()));
    // In sixteenths, so that the size does not flicker with every wobble of the clock.
    const double stepped = std::clamp(scale > 0.25 ? std::floor(scale * 16) / 16 : scale, 0.0, 1.0);
    const auto scaled = [&](int length) {
      return std::max(static_cast<int>(std::lround(length * stepped)), 1);
    };
    return Step{{.image = {scaled(size_.width), scaled(size_.height)}}, true};
  }
  if (settled() || interacting) return std::nullopt;
  // Nothing moves now, so a band may take a few frames' time.
  const int rows = static_cast<int>(
      std::clamp<double>(4 * affordable_pixels() / size_.width, 1, size_.height - sharp_rows_));
  return Step{{.image = size_, .tile = Tile{0, sharp_rows_, {size_.width, rows}}},
              sharp_rows_ + rows == size_.height};
}

void FramePacer::record(const Step& step, double march_ms) {
  const FrameRequest& request = step.request;
  const ImageSize drawn = request.tile ? request.tile->size : request.image;
  // A band says little about the whole: it may hold only background.
  if (drawn == request.image) ms_per_pixel_ = std::max(march_ms, 1e-3) / static_cast<double>(drawn.pixels());
  if (request.image == size_) sharp_rows_ += drawn.height;
  stale_ = false;
}

}  // namespace pitchlight

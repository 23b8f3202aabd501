#include "render/frame/frame_pacer.hpp"

#include <algorithm>
#include <cmath>

namespace pitchlight {
namespace {

// Leaves half of a 60 Hz frame for the panels and the swap, which is a copy on a remote desktop.
constexpr double budget_ms = 8;
// Coarser than this, the volume can no longer be recognised.
constexpr double fewest_pixels = 160 * 120;

}  // namespace

void FramePacer::restart(ImageSize size, int samples) {
  // A path costs many times what a march does.
  if ((samples > 0) != (samples_ > 0)) ms_per_pixel_.reset();
  size_ = size;
  samples_ = samples;
  stale_ = pass_due_ = size.pixels() > 0;
  sharp_rows_ = taken_ = 0;
  undeveloped_ = false;
}

void FramePacer::develop_again(int samples) {
  samples_ = samples;
  pass_due_ = undeveloped_ = true;
}

FramePacer::Step FramePacer::step_of(FrameRequest request, int samples, bool completes) const {
  if (samples_ > 0) request.run = {.first = taken_, .count = samples, .area = Tile{0, 0, size_}};
  return {request, completes};
}

std::optional<FramePacer::Step> FramePacer::next(bool interacting) const {
  if (settled()) return std::nullopt;
  const double affordable_pixels = std::max(ms_per_pixel_ ? budget_ms / *ms_per_pixel_ : 0, fewest_pixels);
  const double pictures = affordable_pixels / static_cast<double>(size_.pixels());
  const auto samples_within = [&](double frames) {
    const double affordable =
        ms_per_pixel_ ? frames * budget_ms / (*ms_per_pixel_ * static_cast<double>(size_.pixels())) : 1;
    return static_cast<int>(std::min<double>(std::max(affordable, 1.0), samples_ - taken_));
  };
  if (stale_) {
    const double scale = std::sqrt(pictures);
    // In sixteenths, so that the size does not flicker with every wobble of the clock.
    const double stepped = std::clamp(scale > 0.25 ? std::floor(scale * 16) / 16 : scale, 0.0, 1.0);
    const auto scaled = [&](int length) {
      return std::max(static_cast<int>(std::lround(length * stepped)), 1);
    };
    return step_of({.image = {scaled(size_.width), scaled(size_.height)}}, samples_within(1), true);
  }
  // Showing the sums again costs next to nothing, but only between passes do all rows have the same samples.
  if (undeveloped_ && sharp_rows_ == 0) return step_of({.image = size_}, 0, true);
  if (interacting && !undeveloped_) return std::nullopt;
  // Nothing moves now, so a band may take a few frames' time. Sampling goes on for long, and leaves the
  // panels more.
  const double frames = samples_ > 0 ? 3 : 6;
  const int samples = sharp_rows_ > 0 ? pass_samples_ : samples_within(frames);
  const int rows =
      static_cast<int>(std::clamp<double>(frames * pictures * size_.height, 1, size_.height - sharp_rows_));
  return step_of({.image = size_, .tile = Tile{0, sharp_rows_, {size_.width, rows}}}, samples,
                 sharp_rows_ + rows == size_.height);
}

int FramePacer::affordable_rows() const {
  const double pixels = std::max(ms_per_pixel_ ? budget_ms / *ms_per_pixel_ : 0, fewest_pixels);
  return static_cast<int>(std::clamp<double>(pixels / size_.width, 1, size_.height));
}

void FramePacer::record(const Step& step, double march_ms) {
  const FrameRequest& request = step.request;
  const ImageSize drawn = request.drawn().size;
  pass_samples_ = request.run ? request.run->count : 0;
  // A band says little about the whole: it may hold only background.
  if (drawn == request.image && (!request.run || pass_samples_ > 0))
    ms_per_pixel_ =
        std::max(march_ms, 1e-3) / static_cast<double>(drawn.pixels()) / std::max(pass_samples_, 1);
  stale_ = false;
  if (request.image != size_) return;
  if (sharp_rows_ == 0) pass_due_ = undeveloped_ = false;
  sharp_rows_ += drawn.height;
  if (sharp_rows_ < size_.height) return;
  sharp_rows_ = 0;
  taken_ += pass_samples_;
  // The last rows of each band were filtered before the rows below them had their samples.
  if (pass_samples_ > 0 && taken_ == samples_ && drawn != size_) develop_again(samples_);
  pass_due_ = pass_due_ || taken_ < samples_;
}

}  // namespace pitchlight

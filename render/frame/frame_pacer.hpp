#pragma once

#include <optional>

#include "render/frame/film.hpp"

namespace pitchlight {

// Decides how much of a picture to draw in each frame of the window: all of it, as coarsely as the time for a
// frame demands, after a change; then sharp, a band at a time; and a cinematic one again and again,
// with more samples.
class FramePacer {
 public:
  struct Step {
    FrameRequest request;
    bool completes = false;  // The picture can be shown after this step.
  };

  // The picture must be drawn again, at this size in the end. `samples` is 0 unless it is cinematic.
  void restart(ImageSize size, int samples = 0);
  // The samples so far still hold, but must be shown again, and be taken up to this count.
  void develop_again(int samples);
  bool can_develop(int samples) const {
    return taken_ > 0 && samples >= taken_ + (sharp_rows_ > 0 ? pass_samples_ : 0);
  }
  // Empty when there is nothing to draw. Sharpening waits while the user is `interacting`.
  std::optional<Step> next(bool interacting) const;
  void record(const Step& step, double march_ms);

  bool settled() const { return !stale_ && !pass_due_ && sharp_rows_ == 0; }
  int affordable_rows() const;                  // Of the picture at full size, in one frame of the window.
  int samples_taken() const { return taken_; }  // In the last picture of full size.

 private:
  Step step_of(FrameRequest request, int samples, bool completes) const;

  ImageSize size_;
  bool stale_ = false;
  bool pass_due_ = false;     // Another pass over the picture at full size must begin.
  bool undeveloped_ = false;  // A setting is being dragged, whose effect cannot wait.
  int sharp_rows_ = 0;        // Of the pass that has begun.
  int samples_ = 0, taken_ = 0, pass_samples_ = 0;
  std::optional<double> ms_per_pixel_;  // For one sample.
};

}  // namespace pitchlight

#pragma once

#include <optional>

#include "render/backend.hpp"

namespace pitchlight {

// Decides how much of a picture to draw in each frame of the window: all of it, as coarsely as the time for a
// frame demands, after a change; then sharp, a band at a time.
class FramePacer {
 public:
  struct Step {
    FrameRequest request;
    bool completes = false;  // The picture can be shown after this step.
  };

  // The picture must be drawn again, at this size in the end.
  void restart(ImageSize size);
  // Empty when there is nothing to draw. Sharpening waits while the user is `interacting`.
  std::optional<Step> next(bool interacting) const;
  void record(const Step& step, double march_ms);

  bool settled() const { return !stale_ && sharp_rows_ >= size_.height; }

 private:
  double affordable_pixels() const;

  ImageSize size_;
  bool stale_ = false;
  int sharp_rows_ = 0;
  std::optional<double> ms_per_pixel_;
};

}  // namespace pitchlight

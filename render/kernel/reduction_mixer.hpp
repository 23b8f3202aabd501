#pragma once

#include "render/kernel/light_mixer.hpp"
#include "render/kernel/ray.hpp"

namespace pitchlight::kernel {

// Makes one pixel of several layers' projections or surfaces. The nearest surface hides the others. A
// projection of several lies where the strongest one does.
class ReductionMixer {
 public:
  PITCHLIGHT_KERNEL void add(const LayerParams& layer, bool is_primary, const Seen& seen) {
    if (layer.marcher == Marcher::surface) {
      if (seen.tick >= 0 && (tick_ < 0 || seen.tick < tick_)) over_ = seen.tint, tick_ = seen.tick;
      return;
    }
    if (seen.tint.amount > strongest_) strongest_ = seen.tint.amount, tick_ = seen.tick;
    if (is_primary) {
      primaries_ = {primaries_.colour + seen.tint.colour, mix(primaries_.amount, 1, seen.tint.amount)};
    } else if (layer.lies_over) {
      over_ = seen.tint + over_ * (1 - seen.tint.amount);
    } else {
      channels_.add(seen.tint);
    }
  }

  // Labels lie over all of them.
  PITCHLIGHT_KERNEL Seen under(const Seen& labels) const {
    constexpr float plain_label = 0.3f;  // The opacity at which a label is what the pixel shows.
    const Tint all = over_ + (primaries_ + channels_.mixed()) * (1 - over_.amount);
    return {labels.tint + all * (1 - labels.tint.amount),
            labels.tint.amount > plain_label || tick_ < 0 ? labels.tick : tick_};
  }

 private:
  Tint primaries_{}, over_{};
  LightMixer channels_;
  float strongest_ = 0, tick_ = -1;
};

}  // namespace pitchlight::kernel

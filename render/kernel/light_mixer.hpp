#pragma once

#include "render/kernel/vec.hpp"

namespace pitchlight::kernel {

// Mixes the pictures of several channels. Added up, they would burn out to white. So the mix is as bright as
// the brightest of them, and each has a say in the hue by its own brightness.
class LightMixer {
 public:
  PITCHLIGHT_KERNEL void add(Tint tint) {
    const float brightness = length(tint.colour);
    hue_ = hue_ + tint.colour * brightness;
    brightest_ = larger(brightness, brightest_);
    amount_ = larger(tint.amount, amount_);
  }

  PITCHLIGHT_KERNEL Tint mixed() const {
    const float highest = larger(hue_.x, larger(hue_.y, hue_.z));
    if (!(highest > 1e-12f)) return {{}, amount_};
    return {hue_ * smaller(brightest_ / length(hue_), amount_ / highest), amount_};
  }

 private:
  Vec3 hue_{};
  float brightest_ = 0, amount_ = 0;
};

}  // namespace pitchlight::kernel

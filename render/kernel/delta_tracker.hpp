#pragma once

#include "render/kernel/medium_segments.hpp"
#include "render/kernel/sampling.hpp"

namespace pitchlight::kernel {

// Per world length. Denser matter looks no different, and would cost a collision for each free path.
inline constexpr float densest_traced = 12;

struct Collision {
  Part part;
  float tick;

  PITCHLIGHT_KERNEL bool happened() const { return part.density.amount > 0; }
};

// Finds where a ray first meets matter. Collisions come at the majorant's rate, and each is real in
// proportion to the extinction.
template <class Fields>
class DeltaTracker {
 public:
  PITCHLIGHT_KERNEL DeltaTracker(const Medium<Fields>& medium, const Ray& ray, Random& random)
      : medium_(medium), ray_(ray), random_(random), depth_(random.free_depth()) {}

  PITCHLIGHT_KERNEL Collision run() {
    const MediumSegments<Fields> ahead(medium_, ray_);
    // A warp's paths go their own ways, so none waits for the others to leap: empty segments are crossed as
    // any other is, one turn of the loop at a time.
    Segment held{false, 0};
    const auto segments = [&](float tick) {
      // Ticks. Carries a ray over a face despite rounding.
      const float shortest = larger(0.125f, tick * 0x1p-22f);
      if (tick >= held.end) {
        const Segment next = ahead.for_tracking(tick);
        held = {false, smaller(larger(next.end, tick + shortest), ray_.length), 0,
                smaller(next.majorant, densest_traced)};
      }
      return held;
    };
    walk(segments, *this, ray_.length, true);
    return hit_;
  }

  PITCHLIGHT_KERNEL bool done() const { return hit_.happened(); }

  PITCHLIGHT_KERNEL static bool leap(float& /*tick*/, float /*exit*/, float /*pace*/) { return false; }

  PITCHLIGHT_KERNEL float advance(float tick, const Segment& segment, float /*limit*/, bool /*continues*/) {
    const float rate = segment.majorant * ray_.world_per_tick, across = rate * (segment.end - tick);
    if (depth_ >= across) {
      depth_ -= across;
      return segment.end;
    }
    tick += depth_ / rate;
    float total = 0;
    hit_ = {medium_.part_past(random_.next() * segment.majorant, ray_.at(tick), total), tick};
    if (!done()) depth_ = random_.free_depth();
    return tick;
  }

 private:
  const Medium<Fields>& medium_;
  const Ray& ray_;
  Random& random_;
  float depth_;  // Optical, to the next collision.
  Collision hit_{};
};

}  // namespace pitchlight::kernel

#pragma once

#include "render/kernel/medium_segments.hpp"
#include "render/kernel/sampling.hpp"

namespace pitchlight::kernel {

// Per world length. Denser matter looks no different, and would cost a collision for each free path.
inline constexpr float densest_traced = 12;

inline constexpr float haze_free_paths = 2;  // Between two looks for empty space.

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
  PITCHLIGHT_KERNEL DeltaTracker(const Medium<Fields>& medium, const Ray& ray, Random& random, Pair first)
      : medium_(medium), ray_(ray), random_(random), depth_(free_depth(first.u)), chance_(first.v) {}

  PITCHLIGHT_KERNEL Collision run() {
    const MediumSegments<Fields> ahead(medium_, ray_);
    // A warp's paths go their own ways, so none waits for the others to leap: empty segments are crossed as
    // any other is, one turn of the loop at a time.
    Segment held{false, 0};
    const auto segments = [&](float tick) {
      // Ticks. Carries a ray over a face despite rounding.
      const float shortest = larger(0.125f, tick * 0x1p-22f);
      if (tick >= held.end) {
        Segment next = ahead.for_tracking(tick);
        // In haze, a few null collisions cost less than a look at each cell.
        if (const float thin = medium_.stack.studio.thin_majorant; thin > 0 && next.majorant > 0)
          next = {false, tick + haze_free_paths / (thin * ray_.world_per_tick), 0, thin};
        held = {false, smaller(larger(next.end, tick + shortest), ray_.length), 0,
                smaller(next.majorant, densest_traced)};
      }
      return held;
    };
    walk(segments, *this, ray_.length, true);
    return hit_;
  }

  PITCHLIGHT_KERNEL bool done() const { return hit_.happened(); }

  PITCHLIGHT_KERNEL static float landing(float tick, float /*ahead*/, float /*pace*/) { return tick; }

  PITCHLIGHT_KERNEL float advance(float tick, const Segment& segment, float /*limit*/, bool /*continues*/) {
    const float rate = segment.majorant * ray_.world_per_tick, across = rate * (segment.end - tick);
    if (depth_ >= across) {
      depth_ -= across;
      return segment.end;
    }
    tick += depth_ / rate;
    float total = 0;
    if constexpr (Medium<Fields>::paged) medium_.fields.log().move_to(ray_.at(tick));
    hit_ = {medium_.part_past(chance_ * segment.majorant, ray_.at(tick), total), tick};
    if (done()) return tick;
    depth_ = free_depth(random_.next());
    // What is left of the number decides the next collision too, so that it stays evenly spread.
    chance_ = smaller((chance_ * segment.majorant - total) / (segment.majorant - total), 1 - 0x1p-24f);
    return tick;
  }

 private:
  const Medium<Fields>& medium_;
  const Ray& ray_;
  Random& random_;
  float depth_;  // Optical, to the next collision.
  float chance_;
  Collision hit_{};
};

}  // namespace pitchlight::kernel

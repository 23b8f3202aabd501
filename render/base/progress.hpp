#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>

#include "render/base/errors.hpp"

namespace pitchlight {

// Lets a long job say how far it is, and be cancelled.
struct Progress {
  std::stop_token stop;
  std::function<void(double fraction)> on_advance;  // May be empty. Called from any of the job's threads.

  // Throws Cancelled once a stop has been requested.
  void advance(double fraction) const {
    if (stop.stop_requested()) throw Cancelled();
    if (on_advance) on_advance(fraction);
  }

  // The `index`th of `count` equal shares of the job.
  Progress share(std::uint64_t index, std::uint64_t count) const {
    return {stop, [index, count, tell = on_advance](double fraction) {
              if (tell) tell((static_cast<double>(index) + fraction) / static_cast<double>(count));
            }};
  }
};

}  // namespace pitchlight

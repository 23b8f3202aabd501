#pragma once

#include <memory>

#include "app/machine.hpp"
#include "bench/plain_march.hpp"

namespace pitchlight::bench {

// The plain march of one uint8 volume, on the same kind of processor as the back end that it is set against.
class Baseline {
 public:
  virtual ~Baseline() = default;

  // Returns the time in milliseconds, and fills `picture` if one is given.
  virtual double draw(const PlainParams& params, const std::vector<kernel::Tint>& table, Image* picture) = 0;

  // The texture fetches that the product makes for a frame, where they can be counted.
  virtual std::optional<double> count_product_fetches(const Scene& /*scene*/, ImageSize /*size*/) {
    return std::nullopt;
  }
};

std::unique_ptr<Baseline> make_baseline(const Machine& machine, const VolumeSource& source);

PlainParams plain_params(const Scene& scene, Size3 size, ImageSize image, float step);

// Colour and opacity at evenly spaced values from 0 to 255.
std::vector<kernel::Tint> plain_table(const Scene& scene, float step, int entries);

}  // namespace pitchlight::bench

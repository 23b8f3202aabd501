#pragma once

#include "bench/table.hpp"
#include "bench/volumes.hpp"
#include "render/base/image.hpp"
#include "render/cache/device.hpp"

namespace pitchlight::bench {

struct Setup {
  const Device& device;
  const Volumes& volumes;
  ImageSize image;
  int views;                            // Around the circle.
  std::optional<std::uint64_t> budget;  // Bytes, for stores.
  std::filesystem::path store;
  std::filesystem::path scene;  // A saved one, for convergence and export. May be empty.
  double device_ms = 0;         // What starting the device took.
};

// On the CPU, each leaves out the scenes of 1024 cubed.
Table bench_scenes(const Setup& setup);
Table bench_spike(const Setup& setup);
Table bench_light(const Setup& setup);
Table bench_bricks(const Setup& setup);

// For the GPU alone.
Table bench_modes(const Setup& setup);
Table bench_editing(const Setup& setup);
Table bench_growth(const Setup& setup);

}  // namespace pitchlight::bench

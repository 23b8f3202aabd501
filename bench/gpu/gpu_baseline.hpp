#pragma once

#include "bench/baseline.hpp"

namespace pitchlight::bench {

std::unique_ptr<Baseline> make_gpu_baseline(cuda::Device& device, const VolumeSource& source);

// Trilinear fetches a second, when all of them hit the cache.
double measure_fetch_peak(cuda::Device& device, const VolumeSource& source);

}  // namespace pitchlight::bench

#pragma once

#include "bench/render_bench.hpp"

// Pictures that take more than one frame's work.
namespace pitchlight::bench {

// How long the cinematic mode takes to come within 45 dB of its converged picture.
Table bench_convergence(const Setup& setup);

// A turntable of PNG frames, from the first frame to the last file.
Table bench_export(const Setup& setup);

}  // namespace pitchlight::bench

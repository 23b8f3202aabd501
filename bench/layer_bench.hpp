#pragma once

#include "bench/render_bench.hpp"

namespace pitchlight::bench {

Table bench_layers(const Setup& setup);

}  // namespace pitchlight::bench

#pragma once

#include "bench/render_bench.hpp"

// Both open the setup's store afresh for each row, so that nothing of it has been decoded yet.
namespace pitchlight::bench {

// How long it takes to the first picture, and to finished views from afar and from close by.
Table bench_store_views(const Setup& setup);

// How fast all of the finest level reaches the device: as bricks, and as one array if it fits.
Table bench_store_reading(const Setup& setup);

}  // namespace pitchlight::bench

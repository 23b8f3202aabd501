#pragma once

#include <stdexcept>

#include "render/backend.hpp"
#include "render/kernel/vec.hpp"

namespace pitchlight {

// Where the sums of a run's tile are, in a back end's memory.
struct TileSums {
  kernel::Tint* first;
  int pitch;  // Pixels.
};

// `Buffer` is made from a count, and has size() and data().
template <class Buffer>
TileSums sums_for(const SampleRun& run, const Tile& tile) {
  struct Sums final : SampleSums {
    explicit Sums(std::uint64_t pixels) : buffer(pixels) {}
    Buffer buffer;
  };
  const Tile area = run.area.value_or(tile);
  auto* sums = dynamic_cast<Sums*>(run.sums->get());
  if (sums == nullptr || sums->buffer.size() < area.size.pixels()) {
    if (run.first > 0) throw std::logic_error("a run of samples follows on from none");
    run.sums->reset();
    *run.sums = std::make_unique<Sums>(area.size.pixels());
    sums = static_cast<Sums*>(run.sums->get());
  }
  const int x = tile.x - area.x, y = tile.y - area.y;
  if (x < 0 || y < 0 || x + tile.size.width > area.size.width || y + tile.size.height > area.size.height)
    throw std::logic_error("a run of samples leaves its area");
  return {sums->buffer.data() + ImageSize{area.size.width, y}.pixels() + x, area.size.width};
}

}  // namespace pitchlight

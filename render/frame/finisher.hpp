#pragma once

#include <vector>

#include "render/frame/film.hpp"

namespace pitchlight {

// Takes a picture of streamed fields to full detail. Each tile is drawn until its rays miss nothing, and one
// whose bricks do not fit in the pool together is cut in two.
class Finisher {
 public:
  enum class Outcome {
    goes_on,  // With another tile.
    waits,    // For bricks, and then wants the same tile again.
    stuck,    // One pixel needs more than the pool holds, and is left as it is.
  };

  Finisher() = default;
  // A tile that misses more than `most_misses` bricks at once is cut in two as well.
  explicit Finisher(const Tile& area, int most_rows = INT32_MAX, std::size_t most_misses = SIZE_MAX);

  bool done() const { return tiles_.empty(); }
  FrameRequest next(FrameRequest request) const;  // With the tile to draw.
  Outcome record(const Detail& detail);

  double fraction() const;
  const Detail& drawn() const { return drawn_; }  // In the tiles that are finished.

 private:
  std::vector<Tile> tiles_;  // The next is last.
  std::size_t most_misses_ = SIZE_MAX;
  std::uint32_t furthest_rank_ = 1;
  double pixels_ = 0, finished_pixels_ = 0, present_pixels_ = 0;
  Detail drawn_;
};

}  // namespace pitchlight

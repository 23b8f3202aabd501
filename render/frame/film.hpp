#pragma once

#include <optional>

#include "render/base/image.hpp"
#include "render/bricks/detail.hpp"
#include "render/cache/device.hpp"
#include "render/kernel/film_view.hpp"

namespace pitchlight {

struct Tile {
  int x = 0, y = 0;
  ImageSize size;
};

// Some of a cinematic picture's samples. Runs on one film that follow on from 0 give the same picture as one
// run of all. Noise is filtered across the edges of tiles, so after runs in tiles it takes a run of none to
// do so.
struct SampleRun {
  int first = 0, count = 1;
  std::optional<Tile> area;  // What the film's sums cover, if that is more than the request's tile.
};

// Which pixels get a depth, as depth_of() gives it. The others get infinity.
enum class Depths {
  none,
  seen,    // All that show anything.
  hiding,  // Those that take half of the light from whatever lies behind that depth.
};

struct FrameRequest {
  ImageSize image;
  std::optional<Tile> tile;  // The part of the picture to draw; all of it where empty.
  bool transparent = false;  // Alpha in place of the scene's background.
  bool skip_empty = true;    // Off only to show that skipping changes nothing.
  Depths depths = Depths::none;
  std::optional<SampleRun> run;  // All of the scene's samples where empty.
  std::optional<Tile> area;      // What the film holds, if that is more than the tile.
  Fetching fetching = Fetching::none;
  std::uint32_t furthest_rank = 2;  // As in kernel::Detailing.
  int detail_height = 0;            // Streamed fields are at least as fine as in a picture of this height.
  // It is quicker, but rounds differently. Exports do without, so that they never depend on the budget.
  bool uses_extras = false;

  Tile drawn() const { return tile.value_or(Tile{0, 0, image}); }
};

// What a renderer draws on, in the memory of its device: the pixels and depths of the last tile, and the
// premultiplied light that a cinematic picture has gathered. Pixels are developed as they are marched.
class Film {
 public:
  explicit Film(std::shared_ptr<const Device> device) : device_(std::move(device)) {}

  // Has tiles drawn into other memory of the device, such as a mapped pixel buffer, until it is given null.
  // Pixels come first and then any depths, each tightly packed from the top row.
  void draw_into(std::byte* memory) { borrowed_ = memory; }

  // Of the last tile that was drawn into the film's own memory.
  Image image(Image room = {}) const;  // It takes the memory of `room`, if that has the right size.
  std::vector<float> depths() const;

  // For renderers. `run` is null unless paths are traced.
  kernel::FilmView load(const FrameRequest& request, const SampleRun* run);

 private:
  std::shared_ptr<const Device> device_;
  std::byte* borrowed_ = nullptr;
  ImageSize size_;
  bool has_depths_ = false;
  DeviceArray<Rgba8> pixels_;
  DeviceArray<float> depths_;
  DeviceArray<kernel::PathSums> sums_;
};

}  // namespace pitchlight

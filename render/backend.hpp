#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "render/image.hpp"
#include "render/scene.hpp"
#include "render/statistics.hpp"

namespace pitchlight {

class Backend;
class UploadMonitor;
struct VoxelTrail;

struct Tile {
  int x = 0, y = 0;
  ImageSize size;
};

// The other resident volumes that a frame draws: uploaded, and made by the same Machine as the one that
// draws.
struct Companions {
  // Of the same source, in any order. A channel that the scene wants and that is not here is left out.
  std::vector<Backend*> channels;
  Backend* labels = nullptr;  // Placed by its own matrix, and drawn where it lies within the volume's box.
};

// A cinematic picture's sums of light, 16 bytes a pixel, in the memory of the back end that draws it.
class SampleSums {
 public:
  virtual ~SampleSums() = default;
};

// Some of a cinematic picture's samples. Runs that follow on from 0 give the same picture as one run of all.
struct SampleRun {
  int first = 0, count = 1;
  std::unique_ptr<SampleSums>* sums = nullptr;  // The caller keeps them from run to run; empty at first.
  std::optional<Tile> area;  // What the sums cover, if that is more than the request's tile.
};

struct FrameRequest {
  ImageSize image;
  std::optional<Tile> tile;  // The part of the picture to draw; all of it where empty.
  bool transparent = false;  // Alpha in place of the scene's background.
  bool skip_empty = true;    // Off only to show that skipping changes nothing.
  Companions companions;
  std::optional<SampleRun> run;  // All of the scene's samples where empty.
};

// Room for the requested tile, tightly packed, top row first.
struct PixelTarget {
  Rgba8* pixels = nullptr;
  bool on_device = false;  // CUDA device memory, such as a mapped PBO. For the CUDA back end alone.
};

struct FrameTimes {
  double prepare_ms = 0;  // Rebuilding tables and skipping data after a change.
  double march_ms = 0;
};

// A flat grid of sample points in index space: point (i, j) is origin + i * across + j * down.
struct SamplePlane {
  glm::dvec3 origin{0.0}, across{0.0}, down{0.0};
  ImageSize size;
  bool interpolate = false;
};

// One volume, resident where it is drawn. Any thread may call; calls that draw take turns, return when the
// result is complete, and may overlap upload(), in which case they show the slices that have landed.
class Backend {
 public:
  virtual ~Backend() = default;

  // Brings the voxels in. Call once after making or emptying it. Throws Cancelled, InputError, OutOfMemory or
  // DeviceError.
  virtual void upload(UploadMonitor& monitor) = 0;

  // Forgets the voxels, so that the next upload() brings another selection into the same memory.
  virtual void empty_for(Selection selection) = 0;

  // Valid once upload() has returned.
  virtual const Statistics& statistics() const = 0;

  virtual FrameTimes render(const Scene& scene, const FrameRequest& request, PixelTarget target) = 0;

  // Physical values, row by row. NaN outside the volume, which here reaches half a voxel past the outer
  // centres.
  virtual void sample_plane(const SamplePlane& plane, std::span<float> values) = 0;

  // What is found for one voxel at each stage of its way from the file.
  virtual VoxelTrail follow_voxel(Index3 voxel) = 0;
};

Image render_image(Backend& backend, const Scene& scene, const FrameRequest& request);

}  // namespace pitchlight

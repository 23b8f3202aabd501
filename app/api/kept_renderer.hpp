#pragma once

#include "app/api/calls.hpp"
#include "render/cache/voxel_cache.hpp"

namespace pitchlight::api {

// A scene whose volumes stay open and on the device, from one picture to the next.
class KeptRenderer {
 public:
  // Gets the picture's size, and each band with its top row.
  using TakeBand = std::function<void(ImageSize size, Image band, int top)>;

  KeptRenderer(const pitchlight_call& call, const Progress& progress);

  // `size` takes the place of the scene's own and of --image.
  void draw(const pitchlight_call& changes, std::optional<ImageSize> size, const Progress& progress,
            const TakeBand& take);

 private:
  void load(const OpenedScene& opened, const Progress& progress);

  SceneFile file_;  // Each of its volumes that is open is held as an array.
  bool transparent_ = false;
  std::optional<std::uint64_t> budget_;
  std::shared_ptr<VoxelCache> cache_;
  std::unique_ptr<Renderer> renderer_;
  std::optional<Lease> lease_;
};

}  // namespace pitchlight::api

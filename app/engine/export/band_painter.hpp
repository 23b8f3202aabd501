#pragma once

#include <future>

#include "io/scene/scene_file.hpp"
#include "render/frame/renderer.hpp"

namespace pitchlight {

inline constexpr int export_band_pixels = 1 << 18;

// How many pixels to ask room for. With no window to share a GPU with, and no budget to keep, bands are
// larger.
std::uint64_t band_pixels(ImageSize image, const Device& device, std::optional<std::uint64_t> budget);

bool exports_panes(const Scene& scene);  // And not the 3D view alone.

// Draws pictures in bands, which bound the memory, give the window its turns at the GPU, and let a cancel
// take hold.
class BandPainter {
 public:
  using TakeBand = std::function<void(Image band)>;

  BandPainter(Renderer& renderer, bool transparent)
      : renderer_(renderer), film_(renderer.device()), transparent_(transparent) {}

  // `rows` are as wide as the picture.
  void draw(Lease lease, const SceneFile& file, const Tile& rows, const Progress& whole,
            const TakeBand& take);

 private:
  // Draws some of the rows of one pane.
  using PanePainter = std::function<Image(const Tile& rows, const Progress& progress)>;

  Image blank_band(ImageSize size);
  PanePainter volume_painter(const Lease& lease, const Scene& scene, ImageSize size);
  PanePainter slice_painter(const Lease& lease, const Scene& scene, Pane pane, ImageSize size);
  void expose(const Lease& lease, const Scene& scene, FrameRequest request, const Progress& progress);

  Renderer& renderer_;
  ImageSize last_band_;
  std::future<Image> next_blank_;
  Film film_;
  bool transparent_;
};

}  // namespace pitchlight

#pragma once

#include "app/gui/texture.hpp"
#include "app/machine.hpp"

namespace pitchlight::gui {

class SharedBuffer;

// The way from a back end to a GL texture: the interop PBO where it works, or else host memory.
class PixelPath {
 public:
  enum class Kind { interop, host_copy, cpu };

  explicit PixelPath(const Machine& machine);
  ~PixelPath();
  PixelPath(const PixelPath&) = delete;
  PixelPath& operator=(const PixelPath&) = delete;

  // Draws the requested tile into its place in `texture`, which takes the size of the whole picture.
  FrameTimes draw(Backend& backend, const Scene& scene, const FrameRequest& request, Texture& texture);

  Kind kind() const { return kind_; }
  std::string name() const;                              // "CUDA, interop PBO"
  const std::string& reason() const { return reason_; }  // Why this path, in a sentence.
  std::vector<Fact> facts() const;

 private:
  std::optional<FrameTimes> draw_shared(Backend& backend, const Scene& scene, const FrameRequest& request,
                                        const Tile& tile);
  void fall_back(std::string reason);

  Kind kind_ = Kind::cpu;
  std::string reason_;
  std::unique_ptr<SharedBuffer> shared_;
  std::vector<Rgba8> host_pixels_;
};

}  // namespace pitchlight::gui

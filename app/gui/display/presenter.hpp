#pragma once

#include <deque>

#include "app/gui/display/pixel_path.hpp"
#include "render/base/stopwatch.hpp"
#include "render/frame/finisher.hpp"
#include "render/frame/frame_pacer.hpp"

namespace pitchlight::gui {

struct DrawnFrame {
  ImageSize size;
  FrameTimes times;
  double present_ms = 0;  // Mapping and unmapping, or the copy through the host, and the texture upload.

  double total_ms() const { return times.prepare_ms + times.march_ms + present_ms; }
};

// Keeps GL textures showing a scene, and draws only when something has changed. Needs the GL context.
class Presenter {
 public:
  static constexpr std::size_t frames_remembered = 120;

  Presenter(const Device& device, bool host_copy)
      : renderer_(device.make_renderer()), path_(*renderer_, host_copy) {}

  // Call once a frame with the view's size in framebuffer pixels. Throws what the renderer throws, and then
  // leaves that scene alone until something changes.
  void update(const Lease& lease, const Scene& scene, ImageSize size, Depths depths, bool interacting);

  // Builds what speeds up the next frames. Called before update(), it never holds up the first picture of a
  // lease.
  void use_spare_memory(const Lease& lease) const;

  Renderer& renderer() const { return *renderer_; }    // Slices, picking and thumbnails share it.
  const FilmTextures& film() const { return shown_; }  // Smaller than the view while the picture is coarse.
  // The picture is sharp and current. Until then, and unless interacting, update() wants calling again at
  // once.
  bool settled() const { return pacer_.settled() && finisher_.done(); }
  bool has_begun(const Lease& lease) const { return subject_.revision == lease.revision(); }

  // Of streamed fields: the bricks in the picture on show, and how much of it has all that it needs.
  const Detail& detail() const { return detail_; }
  double sharpened() const { return finisher_.done() ? detail_.fraction() : finisher_.fraction(); }

  // Paths a pixel in the cinematic picture on show; 0 while it is coarse, and in other modes.
  int samples_taken() const { return pacer_.samples_taken(); }

  const PixelPath& path() const { return path_; }
  const std::deque<DrawnFrame>& recent_frames() const { return recent_; }  // The newest is last.
  std::uint64_t frames_drawn() const { return frames_drawn_; }

 private:
  struct Subject {
    std::vector<std::uint64_t> revision;
    std::uint64_t extra_bytes =
        0;  // They round differently, and a picture at rest must not depend on its past.
    ImageSize size;
    Depths depths = Depths::none;
    Scene scene;

    bool operator==(const Subject&) const = default;
  };

  void follow(Subject subject, bool complete);
  FrameTimes draw(const Lease& lease, const Scene& scene, FrameRequest request, FilmTextures& textures);
  void sharpen(const Lease& lease, const Scene& scene);
  void count_frame();

  std::unique_ptr<Renderer> renderer_;
  PixelPath path_;
  FramePacer pacer_;
  Subject subject_;

  // After a pass at full size that lacked bricks, this mends the picture on show.
  Finisher finisher_;
  Detail detail_, pass_detail_;
  std::optional<std::uint64_t> awaited_;  // The arrivals when a tile last missed something.
  Stopwatch since_drawn_;
  double drawn_ms_ = 0;

  FilmTextures shown_, unfinished_;
  DrawnFrame drawing_;
  std::deque<DrawnFrame> recent_;
  std::uint64_t frames_drawn_ = 0;
};

}  // namespace pitchlight::gui

#pragma once

#include <deque>

#include "app/frame_pacer.hpp"
#include "app/gui/presenter_path.hpp"
#include "app/loader.hpp"

namespace pitchlight::gui {

struct DrawnFrame {
  ImageSize size;
  FrameTimes times;
  double present_ms = 0;  // Mapping and unmapping, or the copy through the host, and the texture upload.
};

// Keeps a GL texture showing a scene, and draws only when something has changed. Needs the GL context.
class Presenter {
 public:
  static constexpr std::size_t frames_remembered = 120;

  explicit Presenter(const Machine& machine) : path_(machine) {}

  // Call once a frame with the view's size in framebuffer pixels. Throws what the back end throws, and then
  // leaves that scene alone until something changes.
  void update(const Volume& volume, const Scene& scene, ImageSize size, bool interacting);

  // Stretch it over the view: it is smaller while the picture is coarse.
  const Texture& texture() const { return shown_; }
  // The picture is sharp and current. Until then, and unless interacting, update() wants calling again at
  // once.
  bool settled() const { return pacer_.settled(); }

  // Paths a pixel in the cinematic picture on show; 0 while it is coarse, and in other modes.
  int samples_taken() const { return pacer_.samples_taken(); }

  const PixelPath& path() const { return path_; }
  const std::deque<DrawnFrame>& recent_frames() const { return recent_; }  // The newest is last.
  std::uint64_t frames_drawn() const { return frames_drawn_; }

 private:
  struct Subject {
    std::uint64_t volume = 0, landed_slices = 0;
    bool complete = false;
    ImageSize size;
    Scene scene;

    bool operator==(const Subject&) const = default;
  };

  void follow(Subject subject);

  PixelPath path_;
  FramePacer pacer_;
  Subject subject_;
  std::unique_ptr<SampleSums> sums_;
  Texture shown_, unfinished_;
  DrawnFrame drawing_;
  std::deque<DrawnFrame> recent_;
  std::uint64_t frames_drawn_ = 0;
};

}  // namespace pitchlight::gui

#pragma once

#include "app/capture/capture_folder.hpp"
#include "app/capture/step_painter.hpp"
#include "app/gui/dialogs/background.hpp"

namespace pitchlight::gui {

// Reads and draws the volumes of a capture's steps off the window's thread, one job at a time.
class StepSession {
 public:
  struct Request {
    std::size_t step = 0;
    glm::dvec2 turn{0.0};
    bool marked = true;

    bool operator==(const Request&) const = default;
  };
  struct Loaded {
    StepVolumes step;
    std::array<std::optional<Lease>, 3> leases;
  };
  struct Shown {
    Request request;
    std::size_t volume = 0;
    std::shared_ptr<const StepPainter> painter;
    std::shared_ptr<const Loaded> loaded;  // Null after a failure.
    std::array<Image, 3> pictures;
    std::string failure;
  };

  StepSession(const Device& device, std::shared_ptr<const OpenTrace> trace)
      : device_(device.shared_from_this()), trace_(std::move(trace)) {}

  // The step must have a write. Call once a frame. True if what is shown has changed.
  bool update(const Request& wanted);
  bool busy() const { return job_.pending(); }
  const std::optional<Shown>& shown() const { return shown_; }  // It lags behind what is wanted.

 private:
  Shown make(const Request& request, const Shown& last, const Progress& progress) const;

  std::shared_ptr<const Device> device_;
  std::shared_ptr<const OpenTrace> trace_;
  std::optional<Shown> shown_;
  Background<Shown> job_;  // Last, so that it ends first.
};

}  // namespace pitchlight::gui

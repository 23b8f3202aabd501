#pragma once

#include "app/gui/trace/step_pictures.hpp"

namespace pitchlight::gui {

// What `pitchlight trace` saved: its findings, and every call with the numbers that were passed. A capture's
// calls lie on a timeline, with the voxels that each wrote.
class TraceView {
 public:
  void open(const Device& device, OpenTrace trace);
  bool is_open() const { return trace_ != nullptr; }
  bool busy() const { return pictures_ && write() != nullptr && pictures_->busy(); }
  void draw();

 private:
  const trace::Record& record() const { return trace_->capture.record; }
  const std::vector<trace::Step>& steps() const { return trace_->capture.steps; }
  const trace::Write* write() const;  // Of the step on show.

  void show_call(std::size_t call);
  void show_step(std::size_t step);
  void draw_stepping();
  void draw_timeline();
  void draw_list();
  void draw_call() const;

  std::shared_ptr<const OpenTrace> trace_;
  std::vector<ImU32> inks_;  // For each call: that of its worst finding, or 0.
  std::size_t call_ = 0;
  std::optional<std::size_t> step_;
  bool scroll_to_step_ = false;
  std::optional<StepPictures> pictures_;
};

}  // namespace pitchlight::gui

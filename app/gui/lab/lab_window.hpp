#pragma once

#include "app/gui/display/texture.hpp"
#include "app/gui/lab/lab_session.hpp"

namespace pitchlight::gui {

// The upload lab, as a sheet over the workbench. Its results are kept until it is opened on another volume.
class LabWindow {
 public:
  void open(const Device& device, const std::shared_ptr<const VolumeSource>& source, Selection selection);
  bool is_open() const { return open_; }
  bool busy() const { return open_ && session_->busy() && !session_->simulating; }
  void draw();

 private:
  void draw_list(const lab::Lab& lab);
  void draw_paths(const lab::Lab& lab);
  void draw_case(const lab::Case& which);
  void draw_free_play(const lab::Lab& lab);
  void draw_result(const lab::Case& which);
  void draw_pictures(const lab::Case& which, const lab::Result& result);
  void copy_button(const char* label, const lab::Experiment& experiment);

  bool open_ = false, whole_listing_ = false;
  std::string page_{lab::first_case_id};  // A case's id, or empty for the right paths side by side.
  std::string copied_;                    // The button whose program is on the clipboard.
  std::optional<lab::FreePlay> play_;
  Texture got_, meant_;
  std::uint64_t uploaded_ = 0;
  std::unique_ptr<LabSession> session_;
};

}  // namespace pitchlight::gui

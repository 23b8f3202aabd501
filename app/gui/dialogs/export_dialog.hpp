#pragma once

#include "app/gui/dialogs/file_browser.hpp"
#include "app/gui/dialogs/job_dialog.hpp"
#include "app/gui/shell/ui_state.hpp"
#include "app/session/job.hpp"
#include "app/session/session.hpp"

namespace pitchlight::gui {

// Chooses what to export, asks the browser where to, and starts the job.
class ExportDialog {
 public:
  void open(const Document& document, const UiState& ui);
  bool is_open() const { return choosing_; }
  void draw(Session& session, FileBrowser& browser, JobDialog& job);

 private:
  enum Kind : int { picture, mp4, gif, frames };
  enum Motion : int { keyed, in_time, turning, both };

  ImageSize view() const { return all_panes_ ? panes_size_ : first_size_; }
  void draw_size();
  void draw_motion(Document& document);
  void draw_choices(Session& session, FileBrowser& browser, JobDialog& job);
  ExportOptions options_for(const Document& document, const std::filesystem::path& path) const;
  void start(Session& session, const std::filesystem::path& path, JobDialog& job);

  bool choosing_ = false, transparent_ = false, keep_paths_ = false, all_panes_ = false;
  int kind_ = picture, motion_ = in_time;
  bool had_keyframes_ = false;
  ImageSize panes_size_, first_size_, size_;
  double seconds_ = 6, rate_ = 30;
  std::filesystem::path last_path_;
};

// "head.png" beside the scene or the volume, for the volume "head.nii.gz".
std::filesystem::path suggested_path(const Document& document, std::string_view extension);

}  // namespace pitchlight::gui

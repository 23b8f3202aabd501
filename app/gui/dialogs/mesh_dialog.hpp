#pragma once

#include "app/gui/dialogs/file_browser.hpp"
#include "app/gui/dialogs/job_dialog.hpp"

namespace pitchlight::gui {

// Chooses a surface, asks the browser where to write it, and starts the job.
class MeshDialog {
 public:
  void open(const Document& document);
  bool is_open() const { return open_; }
  void draw(Session& session, FileBrowser& browser, JobDialog& job);

 private:
  void draw_surface(const Document& document);
  Job::Work work_for(const Document& document, const std::filesystem::path& path) const;

  bool open_ = false, of_label_ = false, below_ = false;
  double iso_value_ = 0, passes_ = 0;
  LabelId label_ = 0;
  int format_ = 0;
};

}  // namespace pitchlight::gui

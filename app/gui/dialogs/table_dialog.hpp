#pragma once

#include "app/engine/numbers/tables.hpp"
#include "app/gui/dialogs/file_browser.hpp"
#include "app/gui/dialogs/job_dialog.hpp"
#include "app/gui/shell/ui_state.hpp"

namespace pitchlight::gui {

// Statistics or a line profile, as a table that sorts, copies and saves.
class TableDialog {
 public:
  // `wanted` says what to measure. The dialog opens once the job is done.
  void start(Dialog wanted, std::size_t mark, Session& session, JobDialog& job);
  bool is_open() const { return result_ != nullptr; }
  void draw(Session& session, FileBrowser& browser);

 private:
  struct Result {
    Measurements measurements;
    std::vector<ProfilePoint> profile;
    Table table;  // Of one of them, in `order`.
    std::vector<std::size_t> order;
    std::string summary;
  };

  void show(std::shared_ptr<Result> result);
  bool draw_rows(Session& session);  // True if the user has gone to one.

  std::shared_ptr<Result> result_;
  Table unsorted_;
  std::string said_;
};

}  // namespace pitchlight::gui

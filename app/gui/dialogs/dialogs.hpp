#pragma once

#include "app/gui/dialogs/axes_dialog.hpp"
#include "app/gui/dialogs/export_dialog.hpp"
#include "app/gui/dialogs/import_dialog.hpp"
#include "app/gui/dialogs/mesh_dialog.hpp"
#include "app/gui/dialogs/series_chooser.hpp"
#include "app/gui/dialogs/table_dialog.hpp"
#include "app/gui/shell/actions.hpp"

namespace pitchlight::gui {

// Shows one dialog at a time: the one that the user wanted, or the one that answers the session's question.
class Dialogs {
 public:
  void draw(Session& session, UiState& ui, const Actions& actions);
  bool any_open() const;
  bool busy() const { return job_.is_open() || (import_ && import_->busy()); }

 private:
  void open_wanted(Dialog wanted, Session& session, const UiState& ui);
  void open_result(Dialog wanted, Session& session, const UiState& ui);
  void open_question(Question question, Session& session);
  void draw_transfer_choices(Session& session);
  void draw_save_question(Session& session);
  void draw_network_question();
  void draw_centre_question();

  FileBrowser browser_;
  ExportDialog export_;
  MeshDialog mesh_;
  TableDialog table_;
  JobDialog job_;
  std::optional<ImportDialog> import_;
  std::optional<SeriesChooser> series_;
  std::optional<AxesDialog> axes_;
  std::optional<AskSave> save_question_;
  std::optional<AskNetwork> network_question_;
  std::optional<AskCentre> centre_question_;
  bool help_open_ = false, notes_open_ = false;
  std::vector<ImportedTransfer> transfer_choices_;
  TransferFit transfer_fit_ = TransferFit::automatic;
  std::string transfer_filter_;
  std::filesystem::path transfer_folder_;
};

}  // namespace pitchlight::gui

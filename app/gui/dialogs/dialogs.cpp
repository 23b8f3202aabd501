#include "app/gui/dialogs/dialogs.hpp"

#include <utility>

#include "app/engine/export/label_files.hpp"
#include "app/gui/dialogs/opening_notes.hpp"
#include "app/gui/shell/bars.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/session/looks.hpp"
#include "app/session/volumes.hpp"
#include "io/base/text.hpp"
#include "io/volume/zarr/open_store.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight::gui {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> volume_extensions_and(std::initializer_list<const char*> others) {
  std::vector<std::string> extensions(volume_extensions().begin(), volume_extensions().end());
  extensions.insert(extensions.end(), others.begin(), others.end());
  return extensions;
}

fs::path last_folder(Session& session) {
  const std::vector<fs::path>& recent = session.recent().paths();
  return recent.empty() ? fs::path() : recent.front().parent_path();
}

// Empty unless the volume is a store that has one.
fs::path own_segmentation(const Document& document) {
  const auto* store = dynamic_cast<const io::StoreSource*>(&document.source()->origin());
  return store == nullptr || store->segmentations.empty() ? fs::path() : store->segmentations.front();
}

void draw_colours(const TransferFunction& transfer, Rect rect) {
  constexpr int steps = 64;
  const ValueRange span = span_of(transfer);
  for (int i = 0; i < steps; ++i) {
    const auto x_of = [&](int step) { return rect.low.x + rect.width() * static_cast<float>(step) / steps; };
    canvas().AddRectFilled({x_of(i), rect.low.y}, {x_of(i + 1), rect.high.y},
                           to_ink(transfer.colour_at(span.at((i + 0.5) / steps))));
  }
}

// For a dialog whose answer is a volume to open.
template <class Opener>
void draw_opener(std::optional<Opener>& dialog, Session& session) {
  const Answer answer = dialog->draw();
  if (answer == Answer::accepted) session.open(dialog->path(), dialog->options());
  if (answer != Answer::none_yet) dialog.reset();
}

}  // namespace

bool Dialogs::any_open() const {
  return browser_.is_open() || export_.is_open() || mesh_.is_open() || table_.is_open() || job_.is_open() ||
         import_ || series_ || axes_ || help_open_ || notes_open_ || save_question_ || network_question_ ||
         centre_question_ || !transfer_choices_.empty();
}

// Those that read every voxel.
void Dialogs::open_result(Dialog wanted, Session& session, const UiState& ui) {
  const Document& document = *session.document();
  if (wanted == Dialog::export_mesh) return mesh_.open(document);
  if (wanted != Dialog::save_mask && wanted != Dialog::save_labels)
    return table_.start(wanted, ui.profiled_mark, session, job_);
  const auto labels = wanted == Dialog::save_labels ? document.labels() : nullptr;
  const auto save = [this, &session, labels, specimen = document.specimen()](const fs::path& path) {
    const auto work = [=](const Progress& progress) {
      labels ? save_labels(labels, path, progress) : save_mask(specimen, path, progress);
    };
    if (session.document() != nullptr) session.attempt([&] { job_.start_writing(session, path, work); });
  };
  browser_.open({.title = labels ? "Save the labels" : "Save the mask",
                 .start = suggested_path(document, labels ? "-labels.nrrd" : "-mask.nrrd"),
                 .extensions = {label_extensions.begin(), label_extensions.end()},
                 .saving = true,
                 .on_chosen = save});
}

void Dialogs::open_wanted(Dialog wanted, Session& session, const UiState& ui) {
  const Document* document = session.document();
  if (wanted == Dialog::help) {
    help_open_ = true;
  } else if (wanted == Dialog::open) {
    browser_.open({.title = "Open a volume or a scene",
                   .start = last_folder(session),
                   .extensions = volume_extensions_and({".json", ".pltrace"}),
                   .takes_folders = true,
                   .on_chosen = [&session](const fs::path& path) { open_any_file(session, path); }});
  } else if (document == nullptr) {
    return;
  } else if (wanted == Dialog::axes) {
    axes_.emplace(document->reference().path, document->reference().options, *document->source());
  } else if (wanted == Dialog::notes) {
    notes_open_ = true;
  } else if (wanted == Dialog::export_picture) {
    export_.open(*document, ui);
  } else if (wanted == Dialog::save_scene) {
    browser_.open({.title = "Save the scene",
                   // Not NAME.json, which is where a scan's own metadata is often kept.
                   .start = document->scene_path.empty() ? suggested_path(*document, ".scene.json")
                                                         : document->scene_path,
                   .extensions = {".json"},
                   .saving = true,
                   .on_chosen = [&session](const fs::path& path) { session.save_scene(path); }});
  } else if (wanted == Dialog::import_transfer) {
    browser_.open({.title = "Import a transfer function",
                   .start = transfer_folder_.empty() ? last_folder(session) : transfer_folder_,
                   .extensions = {".vp", ".json", ".clut", ".txt"},
                   .on_chosen = [this, &session](const fs::path& path) {
                     transfer_folder_ = path.parent_path();
                     import_transfer(session, path);
                   }});
  } else if (wanted == Dialog::add_volume) {
    browser_.open({.title = "Add a volume",
                   .start = document->reference().path.parent_path(),
                   .extensions = volume_extensions_and({}),
                   .takes_folders = true,
                   .on_chosen = [&session](const fs::path& path) { add_volume(session, path); }});
  } else if (wanted == Dialog::open_labels) {
    browser_.open({.title = "Open a segmentation",
                   .start = document->references.at(document->scene.layers.back().source).path.parent_path(),
                   .extensions = volume_extensions_and({}),
                   .takes_folders = true,
                   .proposal = own_segmentation(*document),
                   .on_chosen = [&session](const fs::path& path) { open_segmentation(session, path); }});
  } else if (wanted == Dialog::import_label_table) {
    browser_.open({.title = "Import label names and colours",
                   .start = document->references.at(document->scene.layers.back().source).path.parent_path(),
                   .extensions = {".ctbl", ".txt", ".csv", ".tsv", ".label", ".lut", ".ctab"},
                   .on_chosen = [&session](const fs::path& path) { import_label_table(session, path); }});
  } else if (wanted == Dialog::export_transfer) {
    browser_.open({.title = "Save the transfer function",
                   .start = suggested_path(*document, ".vp.json"),
                   .extensions = {".vp.json"},
                   .saving = true,
                   .on_chosen = [&session](const fs::path& path) { export_transfer(session, path); }});
  } else {
    session.attempt([&] { open_result(wanted, session, ui); });
  }
}

void Dialogs::open_question(Question question, Session& session) {
  if (auto* transfers = std::get_if<AskTransfer>(&question)) {
    transfer_choices_ = std::move(transfers->choices);
    transfer_filter_.clear();
  } else if (const auto* moved = std::get_if<AskVolume>(&question)) {
    browser_.open({.title = moved->file.scene.layers.back().source == moved->source &&
                                    has_segmentation(moved->file.scene)
                                ? "Find the scene's segmentation"
                                : "Find the scene's volume",
                   .start = moved->origin.parent_path(),
                   .extensions = volume_extensions_and({}),
                   .takes_folders = true,
                   .note = moved->reason,
                   .on_chosen = [&session, ask = *moved](const fs::path& path) {
                     SceneFile file = ask.file;
                     file.volumes.at(ask.source).path = path;
                     session.open_scene(file, ask.origin);
                   }});
  } else if (auto* network = std::get_if<AskNetwork>(&question)) {
    network_question_ = std::move(*network);
  } else if (auto* centre = std::get_if<AskCentre>(&question)) {
    centre_question_ = std::move(*centre);
  } else if (const auto* layout = std::get_if<AskLayout>(&question)) {
    import_.emplace(layout->volume.path, layout->volume.options);
  } else if (const auto* choice = std::get_if<AskSeries>(&question)) {
    series_.emplace(choice->volume.path, choice->volume.options, choice->reason, choice->series);
  }
}

void Dialogs::draw_transfer_choices(Session& session) {
  if (transfer_choices_.empty() || !begin_dialog("Choose a transfer function", 520, 520)) return;
  ImGui::SetNextItemWidth(-FLT_MIN);
  text_field("transfer filter", transfer_filter_, "Search by name");
  row_label("Values", "A file's points may be data values, or mere positions in a colour map.");
  segmented("fit", transfer_fit_,
            {{"Automatic", "Keeps data values, and stretches a bare colour map."},
             {"Keep", "Uses the file's values as they are."},
             {"Fit to range", "Stretches the file's values over the volume's."}});
  ImGui::BeginChild("choices", {0, -px(40)});
  bool done = false;
  for (const ImportedTransfer& choice : transfer_choices_) {
    if (io::lower_case(choice.name).find(io::lower_case(transfer_filter_)) == std::string::npos) continue;
    if (list_item(shortened(choice.name, px(270)), false)) {
      if (Document* document = session.document()) apply_transfer(*document, choice, transfer_fit_);
      done = true;
    }
    if (ImGui::IsItemVisible())
      draw_colours(choice.transfer,
                   {ImGui::GetItemRectMin() + px(290, 6), ImGui::GetItemRectMax() - px(10, 6)});
  }
  ImGui::EndChild();
  ImGui::SetCursorPosX(ImGui::GetWindowWidth() - px(120));
  if (button("Cancel", {}, px(100)) || escape_pressed() || done) transfer_choices_.clear();
  end_dialog(transfer_choices_.empty());
}

void Dialogs::draw_save_question(Session& session) {
  if (!begin_dialog("Save the changes?", 460)) return;
  wrapped(save_question_->scene_path.filename().string() + " has changes that are not saved.");
  gap();
  const bool discard = button("Don't save", {}, px(110));
  ImGui::SameLine();
  const Answer answer = closing_buttons("Save");
  end_dialog(discard || answer != Answer::none_yet);
  if (answer == Answer::cancelled) {
    save_question_.reset();
  } else if (discard || answer == Answer::accepted) {
    session.answer(*std::exchange(save_question_, std::nullopt), answer == Answer::accepted);
  }
}

void Dialogs::draw_network_question() {
  if (!begin_dialog("Read from the network?", 520)) return;
  wrapped(io::printable(network_question_->origin.filename().string()) + " shows data that is on a server:");
  gap();
  wrapped(io::printable(network_question_->url.string()), colour::accent);
  gap();
  wrapped(
      "Nothing has been sent yet. The server will see this computer's address, and which parts you look at.",
      colour::muted);
  gap();
  const Answer answer = closing_buttons("Connect", true, Keys::escape);
  end_dialog(answer != Answer::none_yet);
  if (answer == Answer::accepted) network_question_->allow();
  if (answer != Answer::none_yet) network_question_.reset();
}

void Dialogs::draw_centre_question() {
  if (!begin_dialog("The volumes lie apart", 520)) return;
  wrapped(io::printable(centre_question_->reason));
  gap();
  wrapped("You can put it in the middle of the scan, and then move it by hand.", colour::muted);
  gap();
  const Answer answer = closing_buttons("Put it in the middle", true, Keys::escape, 170);
  end_dialog(answer != Answer::none_yet);
  if (answer == Answer::accepted) centre_question_->centre();
  if (answer != Answer::none_yet) centre_question_.reset();
}

void Dialogs::draw(Session& session, UiState& ui, const Actions& actions) {
  if (save_question_) {
    draw_save_question(session);
  } else if (std::holds_alternative<AskSave>(session.question)) {
    // Ahead of any dialog that is open, since the window can be closed at any time.
    save_question_ = std::get<AskSave>(std::exchange(session.question, {}));
  } else if (network_question_) {
    draw_network_question();
  } else if (centre_question_) {
    draw_centre_question();
  } else if (notes_open_) {
    notes_open_ = session.document() != nullptr && notes_sheet(*session.document());
  } else if (help_open_) {
    help_open_ = help_sheet(actions);
  } else if (browser_.is_open()) {
    browser_.draw();
  } else if (export_.is_open()) {
    export_.draw(session, browser_, job_);
  } else if (mesh_.is_open()) {
    mesh_.draw(session, browser_, job_);
  } else if (job_.is_open()) {
    job_.draw(session);
  } else if (table_.is_open()) {
    table_.draw(session, browser_);
  } else if (import_) {
    draw_opener(import_, session);
  } else if (series_) {
    draw_opener(series_, session);
  } else if (axes_) {
    draw_opener(axes_, session);
  } else if (!transfer_choices_.empty()) {
    draw_transfer_choices(session);
  } else if (ui.wanted != Dialog::none) {
    open_wanted(std::exchange(ui.wanted, Dialog::none), session, ui);
  } else {
    open_question(std::exchange(session.question, {}), session);
  }
}

}  // namespace pitchlight::gui

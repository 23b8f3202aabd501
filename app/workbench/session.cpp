#include "app/workbench/session.hpp"

#include <utility>

#include "io/view/whole_file.hpp"
#include "render/builtin_volume.hpp"
#include "render/first_scene.hpp"

namespace pitchlight {
namespace {

namespace fs = std::filesystem;

auto opener_of(const VolumeReference& reference) {
  return [reference](const Progress& progress) {
    return reference.path.empty() ? builtin_volume()
                                  : open_volume(reference.path, reference.options, progress);
  };
}

bool same_volume(const VolumeReference& a, const VolumeReference& b) {
  std::error_code missing;
  return a.options == b.options && (a.path == b.path || equivalent(a.path, b.path, missing));
}

// Saving over a PNG would destroy the picture.
fs::path save_path_for(const fs::path& origin) {
  return lower_case_extension(origin) == ".json" ? origin : fs::path();
}

}  // namespace

Session::Session(const Machine& machine, const fs::path& state_folder, std::function<void()> wake)
    : wake_(std::move(wake)), recent_(state_folder), loader_(machine, wake_) {}

Session::~Session() {
  remember_view();
}

template <class Action>
void Session::reporting_failure(Action action) {
  notice.reset();
  try {
    action();
  } catch (const std::bad_alloc&) {
    notice = {"The host is out of memory.", true};
  } catch (const std::exception& error) {
    notice = {error.what(), true};
  }
}

Document* Session::document() {
  std::optional<Document>& shown = incoming_ ? incoming_ : current_;
  return shown ? &*shown : nullptr;
}

SceneFile Session::scene_file() {
  return {document()->reference, view_size, document()->scene};
}

void Session::open(const fs::path& path, const OpenOptions& options, Selection selection) {
  if (trace::is_record_file(path)) return open_trace(path);
  if (holds_transfer(path)) return import_transfer(path);
  reporting_failure([&] {
    // With no slash at the end, so that a folder has a name to show.
    const fs::path whole = path.empty() ? path : (absolute(path) / "").lexically_normal().parent_path();
    if (holds_scene(whole)) return open_scene(read_scene(whole), whole);
    start({.reference = {whole, options}, .origin = whole}, selection);
  });
}

void Session::open_scene(const SceneFile& file, const fs::path& origin) {
  std::error_code unreachable;
  if (!file.volume.path.empty() && !exists(file.volume.path, unreachable)) {
    question = AskVolume{file, origin};
  } else if (current_ && same_volume(current_->reference, file.volume)) {
    cancel_load();
    current_->history.record(current_->scene);
    current_->scene = current_->saved = file.scene;
    current_->scene_path = save_path_for(origin);
    recent_.add(origin);
  } else {
    start({.reference = file.volume, .origin = origin, .scene = file.scene}, file.scene.selection);
  }
}

void Session::open_recent(const fs::path& path) {
  remember_view();
  const std::optional<SceneFile> view = recent_.view_of(path);
  view ? open_scene(*view, path) : open(path);
}

void Session::open_trace(const fs::path& path) {
  reporting_failure([&] {
    opened_trace = trace::record_from_json(read_whole_file(path, trace::most_record_bytes));
    if (document() == nullptr && !load_) open({});
  });
}

void Session::import_transfer(const fs::path& path) {
  reporting_failure([&] {
    if (document() == nullptr) throw InputError("That is a transfer function. Open a volume first.");
    std::vector<ImportedTransfer> found = read_transfers(path);
    if (found.size() == 1) return apply_transfer(found.front(), TransferFit::automatic);
    question = AskTransfer{std::move(found)};
  });
}

void Session::apply_transfer(const ImportedTransfer& imported, TransferFit fit) {
  if (Document* shown = document())
    shown->scene.transfer = shown->imported =
        adapt_transfer(imported, shown->info(), shown->volume->values, fit);
}

void Session::save_scene(const fs::path& path) {
  if (document() == nullptr) return;
  reporting_failure([&] {
    write_scene(path, scene_file());
    document()->scene_path = absolute(path);
    document()->saved = document()->scene;
    recent_.add(path);
    notice = {"Saved " + path.string()};
  });
}

void Session::export_transfer(const fs::path& path) {
  if (document() == nullptr) return;
  reporting_failure([&] {
    write_transfer(path, document()->scene.transfer);
    notice = {"Saved " + path.string()};
  });
}

void Session::start(Load load, Selection selection) {
  cancel_load();
  load_ = std::move(load);
  loader_.start({opener_of(load_->reference), selection});
}

void Session::start_again(LoadRequest request, bool shows_filling) {
  abandon_load();
  load_ = {.reference = current_->reference, .keeps_scene = true, .shows_filling = shows_filling};
  current_->scene.selection = request.selection;
  loader_.start(std::move(request));
}

void Session::reload() {
  if (current_) start_again({opener_of(current_->reference), current_->scene.selection}, false);
}

void Session::upload_again(Pace pace) {
  if (!current_) return;
  const auto same_source = [source = current_->volume->source](const Progress&) { return source; };
  start_again({same_source, current_->scene.selection, pace}, true);
}

void Session::abandon_load() {
  if (displaced_) current_->volume = std::exchange(displaced_, nullptr);
  if (current_) current_->scene.selection = current_->volume->selection;
  incoming_.reset();
  load_.reset();
}

void Session::cancel_load() {
  loader_.cancel();
  abandon_load();
}

std::string Session::loading_name() const {
  return !load_ || load_->reference.path.empty() ? "the built-in volume"
                                                 : load_->reference.path.filename().string();
}

void Session::on_drawable(const std::shared_ptr<Volume>& volume) {
  if (load_->keeps_scene) {
    if (load_->shows_filling) displaced_ = std::exchange(current_->volume, volume);
    return;
  }
  Scene scene = load_->scene ? *load_->scene
                             : opening_scene(load_->reference, volume->info(), volume->values, view_size);
  if (!load_->scene) scene.annotations.overlays = {.orientation_cube = true, .scale_bar = true};
  scene.selection = volume->selection;
  incoming_ = {volume, load_->reference, scene, History(scene), save_path_for(load_->origin), scene};
}

void Session::on_finished(const std::shared_ptr<Volume>& volume) {
  if (load_->keeps_scene) {
    // Channels differ in brightness, so an untouched transfer function is chosen afresh. Frames share theirs.
    Scene& scene = current_->scene;
    const Volume& old = *current_->volume;
    if (old.selection.channel != volume->selection.channel &&
        scene.transfer == automatic_transfer(old.info(), old.values, scene.mode))
      scene.transfer = automatic_transfer(volume->info(), volume->values, scene.mode);
    current_->volume = volume;
    displaced_.reset();
    if (notice && notice->failure) notice.reset();
  } else {
    remember_view();
    current_ = std::exchange(incoming_, std::nullopt);
    // The volume too, because a view that is left unsaved is kept under its name.
    if (!load_->reference.path.empty()) recent_.add(load_->reference.path);
    if (load_->origin != load_->reference.path) recent_.add(load_->origin);
  }
  load_.reset();
  watch_files();
}

void Session::on_failed(const std::exception_ptr& error) {
  const Load load = *load_;
  abandon_load();
  reporting_failure([&] {
    try {
      std::rethrow_exception(error);
    } catch (const NeedsLayout& needs) {
      if (load.keeps_scene) throw;  // A file that is being rewritten: its layout is not in doubt.
      question = AskLayout{load.reference, needs.what()};
    } catch (const NeedsSeries& needs) {
      if (load.keeps_scene) throw;
      question = AskSeries{load.reference, needs.reason, needs.series};
    }
  });
}

void Session::watch_files() {
  std::vector<fs::path> files = files_of(*current_->volume->source);
  // A watch that stays on through a reload also sees the changes that were made during it.
  if (files == watched_) return;
  watched_ = files;
  watch_ = files.empty() ? nullptr : std::make_unique<FileWatch>(std::move(files), wake_);
}

void Session::remember_view() {
  if (current_ && !current_->reference.path.empty())
    recent_.keep_view({current_->reference, view_size, current_->scene});
}

void Session::update(bool editing) {
  for (const LoadEvent& event : loader_.poll()) {
    if (event.kind == LoadEvent::Kind::drawable) on_drawable(event.volume);
    if (event.kind == LoadEvent::Kind::finished) on_finished(event.volume);
    if (event.kind == LoadEvent::Kind::failed) on_failed(event.error);
  }
  if (current_ && !load_) {
    const auto same_source = [source = current_->volume->source](const Progress&) { return source; };
    if (current_->scene.selection != current_->volume->selection) {
      start_again({same_source, current_->scene.selection}, false);
    } else if (follows_file && watch_ && watch_->take_change()) {
      reload();
    }
  }
  // A change of channel is one step together with the transfer function that comes with it.
  if (Document* shown = document();
      shown != nullptr && !editing && shown->scene.selection == shown->volume->selection)
    shown->history.record(shown->scene);
}

}  // namespace pitchlight

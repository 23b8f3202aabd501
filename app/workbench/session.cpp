#include "app/workbench/session.hpp"

#include <algorithm>
#include <utility>

#include "app/workbench/looks.hpp"
#include "io/view/whole_file.hpp"
#include "render/builtin_volume.hpp"

namespace pitchlight {
namespace {

namespace fs = std::filesystem;

std::shared_ptr<const VolumeSource> open_source(const VolumeReference& reference, const Progress& progress) {
  return reference.path.empty() ? builtin_volume() : open_volume(reference.path, reference.options, progress);
}

// The questions that a volume may raise would be taken for the scan's.
std::shared_ptr<const VolumeSource> open_segmentation(const std::optional<VolumeReference>& labels,
                                                      const Progress& progress) {
  try {
    return labels ? open_volume(labels->path, labels->options, progress) : nullptr;
  } catch (const InputError& error) {
    throw InputError(error.what());
  }
}

// With no slash at the end, so that a folder has a name to show.
fs::path whole_path(const fs::path& path) {
  return path.empty() ? path : (absolute(path) / "").lexically_normal().parent_path();
}

bool same_volume(const VolumeReference& a, const VolumeReference& b) {
  std::error_code missing;
  return a.options == b.options && (a.path == b.path || equivalent(a.path, b.path, missing));
}

bool same_labels(const std::optional<VolumeReference>& a, const std::optional<VolumeReference>& b) {
  return a && b ? same_volume(*a, *b) : a == b;
}

SceneFile file_of(const Document& document, ImageSize image) {
  return {document.reference, image, document.scene, document.labels, document.playback.steps_per_second};
}

}  // namespace

Session::Session(const Machine& machine, const fs::path& state_folder, std::function<void()> wake)
    : wake_(std::move(wake)), recent_(state_folder), loader_(machine, wake_) {}

Session::~Session() {
  remember_view();
}

bool Session::reporting_failure(const std::function<void()>& action) {
  notice.reset();
  try {
    action();
    return true;
  } catch (const std::bad_alloc&) {
    notice = {"The host is out of memory.", true};
  } catch (const std::exception& error) {
    notice = {error.what(), true};
  }
  return false;
}

Document* Session::document() {
  std::optional<Document>& shown = incoming_ ? incoming_ : current_;
  return shown ? &*shown : nullptr;
}

SceneFile Session::scene_file() {
  return file_of(*document(), view_size);
}

void Session::open(const fs::path& path, const OpenOptions& options, const Opening& opening) {
  if (trace::is_record_file(path)) return open_trace(path);
  if (holds_transfer(path)) return import_transfer(path);
  reporting_failure([&] {
    const fs::path whole = whole_path(path);
    if (holds_scene(whole)) return open_scene(read_scene(whole), whole, opening);
    start({.reference = {whole, options}, .origin = whole}, std::nullopt, opening);
  });
}

void Session::open_scene(SceneFile file, const fs::path& origin, const Opening& opening) {
  if (!file.volume.path.empty() && !volume_exists(file.volume.path)) {
    question = AskVolume{std::move(file), origin};
  } else if (current_ && same_volume(current_->reference, file.volume) &&
             same_labels(current_->labels, file.labels)) {
    cancel_load();
    current_->history.record(current_->scene);
    current_->scene = current_->saved = file.scene;
    current_->scene_path = save_path_for(origin);
    current_->playback.playing = false;
    current_->playback.steps_per_second = file.steps_per_second;
    recent_.add(origin);
  } else {
    start({.reference = file.volume,
           .labels = file.labels,
           .origin = origin,
           .playback = {.steps_per_second = file.steps_per_second}},
          file.scene, opening);
  }
}

void Session::open_sequence() {
  if (!current_ || current_->reference.path.empty()) return;
  notice.reset();
  VolumeReference series = current_->reference;
  series.options.sequence = true;
  start({.reference = series, .labels = current_->labels, .origin = series.path}, current_->scene, {});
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

void Session::start(Load load, std::optional<Scene> scene, const Opening& opening) {
  cancel_load();
  load.playback.playing = opening.play;
  load.playback.steps_per_second = opening.steps_per_second.value_or(load.playback.steps_per_second);
  load.file = std::make_shared<SceneFile>(SceneFile{load.reference, view_size, {}, load.labels});
  const auto open = [load, saved = std::move(scene), opening,
                     needs = drawing_needs()](const Progress& progress) {
    const std::shared_ptr<const VolumeSource> source = open_source(load.reference, progress);
    SceneFile& file = *load.file;
    Scene& first = file.scene =
        saved ? *saved : opening_scene(load.reference, *source, opening.selection, file.image);
    if (!saved) first.annotations.overlays = {.orientation_cube = true, .scale_bar = true};
    if (opening.adjust) opening.adjust(*source, !saved, file);
    check_selection(source->info(), first.selection);
    DrawingNeeds drawing = needs;
    drawing.light = drawing.light || uses_light(first);
    return wants_of(first, source, open_segmentation(file.labels, progress), drawing);
  };
  load_ = std::move(load);
  loader_.start({open, current_ ? current_->volume : nullptr});
}

Session::Load Session::keeping_scene(Load::Kind kind) const {
  return {.kind = kind, .reference = current_->reference, .labels = current_->labels};
}

void Session::start_again(Load load, std::function<Wants(Wants, const Progress&)> open, LoadManner manner) {
  drop_load();
  load_ = std::move(load);
  loader_.start({[open = std::move(open), wants = wants_now()](const Progress& progress) {
                   return open(wants, progress);
                 },
                 current_->volume, manner});
}

void Session::reload() {
  if (!current_) return;
  const Load load = keeping_scene(Load::Kind::again);
  start_again(load, [load](Wants wants, const Progress& progress) {
    wants.source = open_source(load.reference, progress);
    wants.labels = open_segmentation(load.labels, progress);
    return wants;
  });
}

void Session::upload_again(Pace pace) {
  if (!current_) return;
  Load load = keeping_scene(Load::Kind::again);
  load.shows_filling = true;
  current_->playback.playing = false;
  start_again(load, [](Wants wants, const Progress&) { return wants; }, {.pace = pace, .again = true});
}

void Session::open_labels(const fs::path& path, const OpenOptions& options, LabelLook look) {
  reporting_failure([&] {
    if (!current_ || incoming_) throw InputError("Labels go over a scan. Open one first, and let it load.");
    Load load = keeping_scene(Load::Kind::again);
    load.labels = {whole_path(path), options};
    load.look = std::move(look);
    start_again(load, [labels = load.labels](Wants wants, const Progress& progress) {
      wants.labels = open_segmentation(labels, progress);
      return wants;
    });
  });
}

void Session::close_labels() {
  if (!current_ || incoming_) return;
  cancel_load();
  if (std::exchange(current_->labels, std::nullopt)) follow_labels(current_->scene, sampled(*current_));
  follow_scene(false);
}

std::string Session::loading_name() const {
  const fs::path path = !load_                         ? fs::path()
                        : load_->look && load_->labels ? load_->labels->path
                                                       : load_->reference.path;
  return path.empty() ? "the built-in volume" : path.filename().string();
}

void Session::watch_files() {
  std::vector<fs::path> files = files_of(*current_->volume->source);
  if (const auto& labels = current_->volume->labels)
    std::ranges::copy(files_of(*labels->source), std::back_inserter(files));
  // A watch that stays on through a reload also sees the changes that were made during it.
  if (files == watched_) return;
  watched_ = files;
  watch_ = files.empty() ? nullptr : std::make_unique<FileWatch>(std::move(files), wake_);
}

void Session::remember_view() {
  if (current_ && !current_->reference.path.empty()) recent_.keep_view(file_of(*current_, view_size));
}

}  // namespace pitchlight

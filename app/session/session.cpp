#include "app/session/session.hpp"

#include <algorithm>
#include <utility>

#include "app/engine/export/export.hpp"
#include "app/engine/open/volume_search.hpp"
#include "app/session/looks.hpp"
#include "io/base/url.hpp"
#include "io/base/whole_file.hpp"
#include "render/looks/added_volumes.hpp"
#include "render/scene/layer_edits.hpp"
#include "render/scene/placing.hpp"

namespace pitchlight {
namespace {

namespace fs = std::filesystem;
using State = Streaming::State;

constexpr Overlays usual_overlays{.orientation_cube = true, .scale_bar = true};

// Empty for a PNG, since saving a scene over it would destroy the picture.
fs::path save_path_for(const fs::path& origin) {
  return lower_case_extension(origin) == ".json" ? origin : fs::path();
}

Document document_of(const OpenRequest& request, const OpenedScene& opened, Lease lease) {
  const SceneFile& file = opened.file;
  const bool restored = opened.origin == SceneOrigin::kept_view;
  return {.lease = std::move(lease),
          .references = file.volumes,
          .scene = file.scene,
          .settled = file.scene,
          .history = History(restored ? opened.unadjusted.scene : file.scene),
          .playback = {.steps_per_second = file.steps_per_second},
          .edited_channel = file.scene.layers.front().channel,
          .scene_path = save_path_for(request.origin),
          .saved = file,
          .kept = opened.unadjusted,
          .replaces_kept_view = !restored && (request.has_scene || !request.takes_kept_view),
          .shows_restored = restored};
}

// Where one chunk has failed an upload, bricks can still show the others, and mark what is missing.
bool is_worth_streaming(const Lease& failed, const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const InputError&) {
    return !failed.plan().streams() && failed.request().sources.front()->chunk_size().voxels() > 1;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

Session::Session(std::shared_ptr<VoxelCache> cache, const fs::path& state_folder, std::function<void()> wake)
    : wake_(std::move(wake)),
      state_(state_folder),
      recent_(state_),
      views_(state_),
      loader_(std::move(cache), wake_) {}

Session::~Session() {
  remember_view(current_);
  if (pending_) remember_view(pending_->document);
}

void Session::report_failure(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::bad_alloc&) {
    notice = {"The host is out of memory.", true};
  } catch (const std::exception& error) {
    notice = {error.what(), true};
  }
}

void Session::attempt(const std::function<void()>& action) {
  notice.reset();
  report_failure(action);
}

Document* Session::document() {
  std::optional<Document>& shown = pending_ && pending_->document ? pending_->document : current_;
  return shown ? &*shown : nullptr;
}

Streaming* Session::streaming() {
  return streaming_ && !pending_ ? &*streaming_ : nullptr;
}

SceneFile Session::scene_file() {
  return document()->file(view_size);
}

void Session::open(const fs::path& path, const OpenOptions& options, const Opening& opening, bool play) {
  if (holds_trace(path)) {
    return attempt([&] {
      opened_trace = open_trace(path);
      if (!current_ && !pending_) start({});
    });
  }
  if (holds_transfer(path)) return import_transfer(*this, path);
  ask_to_save([=, this] {
    attempt([&] {
      const fs::path whole = whole_path(io::url_from_user(path));
      if (holds_scene(whole)) return open_scene(read_scene(whole), whole, opening, play);
      start({.file = {.volumes = {{whole, options}}},
             .origin = whole,
             .opening = opening,
             .takes_kept_view = true},
            play);
    });
  });
}

// For each of the file's volumes, the source that has it open. Empty unless all are.
std::optional<std::map<std::size_t, std::size_t>> Session::sources_on_show(const SceneFile& file) const {
  if (!current_ || !current_->has_fields()) return std::nullopt;
  std::map<std::size_t, std::size_t> numbers;
  Sources spare = current_->lease.request().sources;
  for (const Layer& layer : file.scene.layers) {
    for (std::size_t open = 0; open < spare.size() && !numbers.contains(layer.source); ++open) {
      if (!spare[open] || (open == 0) != (layer.source == 0) ||
          !refers_to(file.volumes.at(layer.source), current_->references.at(open), *spare[open], state_))
        continue;
      numbers[layer.source] = open;
      spare[open] = nullptr;
    }
    if (!numbers.contains(layer.source)) return std::nullopt;
  }
  return numbers;
}

void Session::open_scene(SceneFile file, const fs::path& origin, const Opening& opening, bool play) {
  cancel_load();
  const auto sources = sources_on_show(file);
  if (!sources)
    return start({.file = std::move(file), .origin = origin, .opening = opening, .has_scene = true}, play);
  remember_view(current_);
  Document& document = *current_;
  document.history.record(document.scene);
  renumber_sources(file.scene, *sources);
  document.scene = file.scene;
  document.scene_path = save_path_for(origin);
  document.playback.playing = false;
  document.playback.steps_per_second = file.steps_per_second;
  document.saved = document.kept = document.file(view_size);
  document.replaces_kept_view = true;
  document.shows_restored = false;
  document.discarded.reset();
  recent_.add(origin);
}

void Session::open_sequence() {
  if (!current_ || current_->reference().path.empty()) return;
  ask_to_save([this] {
    notice.reset();
    SceneFile file = without_unused_volumes(current_->file(view_size));
    file.volumes.front().options.sequence = true;
    start({.file = file, .origin = file.volumes.front().path, .has_scene = true, .takes_kept_view = true});
  });
}

void Session::open_recent(const fs::path& path) {
  open(path, views_.options_of(path));
}

void Session::clear_recent() {
  recent_.clear();
  views_.clear();
}

void Session::ask_to_save(std::function<void()> go_on) {
  const Document* shown = document();
  if (shown == nullptr || !shown->has_unsaved_changes() ||
      (shown->discarded && shown->is_as(*shown->discarded)))
    return go_on();
  question = AskSave{shown->scene_path, std::move(go_on)};
}

void Session::answer(const AskSave& ask, bool save) {
  Document* shown = document();
  if (shown != nullptr && shown->scene_path == ask.scene_path) {
    if (save) save_scene(ask.scene_path);
    if (save && shown->has_unsaved_changes()) return;
    if (!save) shown->discarded = shown->file(view_size);
  }
  ask.go_on();
}

void Session::show_automatic_view() {
  Document* shown = document();
  if (shown == nullptr) return;
  attempt([&] {
    Scene scene =
        automatic_scene(shown->reference(), *shown->source(), {.overlays = usual_overlays}, view_size);
    set_placement(scene, 0, shown->source()->info(), shown->scene.layers.front().placement);
    for (const Layer& added : added_layers(shown->scene))
      add_volume(scene, shown->sampled(), added.source, added.channel).placement = added.placement;
    if (has_segmentation(shown->scene) && label_layer(scene) == nullptr) {
      set_segmentation(scene, shown->sampled(), shown->scene.layers.back().source);
      scene.layers.back().labels.listed = shown->scene.layers.back().labels.listed;
      scene.layers.back().placement = shown->scene.layers.back().placement;
    }
    fit_added_layers(scene, shown->sampled());
    scene.mask = shown->scene.mask;
    scene.timeline = shown->scene.timeline;
    shown->history.record(shown->scene);
    shown->scene = std::move(scene);
    shown->shows_restored = false;
  });
}

void Session::save_scene(const fs::path& path) {
  if (document() == nullptr) return;
  attempt([&] {
    check_keeps_inputs(document()->lease.request().sources, {path});
    write_scene(path, scene_file());
    document()->scene_path = absolute(path);
    document()->saved = scene_file();
    document()->shows_restored = false;
    recent_.add(path);
    notice = {"Saved " + path.string()};
  });
}

void Session::start(OpenRequest request, bool play) {
  cancel_load();
  remember_view(current_);  // It may be the one that is opened again.
  request.file.image = view_size;
  request.opening.overlays = usual_overlays;
  pending_ = PendingOpen{request, play};
  const DrawingNeeds needs =
      window_needs(current_ ? current_->lease.request().drawing : DrawingNeeds(), view_size);
  loader_.start({[request, needs, opened = pending_->opened, state = state_](const Progress& progress) {
    pitchlight::open_scene(request, state, progress, *opened);
    return request_for(opened->file.scene, opened->sources, needs);
  }});
}

void Session::cancel_load() {
  if (std::exchange(pending_, std::nullopt)) loader_.cancel();
  if (streaming_) streaming_->cancel();
}

std::optional<LoadStatus> Session::load_status() const {
  const State state = streaming_ ? streaming_->state() : State::idle;
  return state == State::reading_ahead || state == State::updating ? std::nullopt : loader_.status();
}

std::string Session::loading_name() const {
  fs::path path;
  if (pending_) {
    const VolumeReference& scan = pending_->request.file.volumes.front();
    path = scan.fingerprint ? pending_->request.origin : scan.path;
  } else if (current_) {
    const std::vector<Layer>& layers = current_->scene.layers;
    const auto unopened = std::ranges::find(
        layers, nullptr, [this](const Layer& layer) { return current_->info_of(layer.source); });
    const VolumeReference& volume = current_->references.at(unopened != layers.end() ? unopened->source : 0);
    if (volume.parts) return "the parts";
    path = volume.path;
  }
  return path.empty() ? "the built-in volume" : path.filename().string();
}

void Session::poll_opening() {
  LoadNews news = loader_.poll();
  if (news.crowded && streaming_) streaming_->release();
  if (news.drawable) {
    pending_->document = document_of(pending_->request, *pending_->opened, *std::move(news.drawable));
    pending_->document->playback.playing = pending_->play;
  }
  if (news.finished) on_opened(*std::exchange(pending_, std::nullopt));
  if (!news.error) return;
  if (!pending_->document || !is_worth_streaming(pending_->document->lease, news.error))
    return on_failed(*std::exchange(pending_, std::nullopt), news.error);
  VoxelRequest request = std::exchange(pending_->document, std::nullopt)->lease.request();
  request.streamed = true;
  loader_.start({[request](const Progress&) { return request; }});
}

void Session::on_opened(PendingOpen pending) {
  remember_view(current_);
  current_ = std::move(pending.document);
  streaming_.emplace(*current_, loader_);
  const VolumeReference& reference = current_->reference();
  // The volume too, because a view that is left unsaved is kept under its name.
  if (!reference.path.empty() && !reference.array) {
    recent_.add(reference.path);
    views_.keep_options(reference);
  }
  if (pending.request.origin != reference.path) recent_.add(pending.request.origin);
  if (!pending.opened->problem.empty()) notice = {pending.opened->problem, true};
  watch_files();
}

void Session::on_failed(const PendingOpen& pending, const std::exception_ptr& error) {
  const OpenRequest& request = pending.request;
  attempt([&] {
    try {
      std::rethrow_exception(error);
    } catch (const VolumeNotFound& missing) {
      const Scene& scene = pending.opened->file.scene;
      const bool labels = has_segmentation(scene) && scene.layers.back().source == missing.source;
      const std::string whose = labels               ? "Its segmentation "
                                : missing.source > 0 ? "A volume that it adds "
                                                     : "Its volume ";
      question = AskVolume{pending.opened->file, request.origin, missing.source, whose + missing.what()};
    } catch (const io::NeedsNetwork& needs) {
      question = AskNetwork{request.origin, needs.url, [this, request, url = needs.url, play = pending.play] {
                              io::url_from_user(url);
                              start(request, play);
                            }};
    } catch (const NeedsLayout& needs) {
      question = AskLayout{request.file.volumes.front(), needs.what()};
    } catch (const NeedsSeries& needs) {
      question = AskSeries{request.file.volumes.front(), needs.reason, needs.series};
    }
  });
  if (!notice) return;
  if (current_) current_->discarded.reset();
  // The file may have changed so that the view no longer fits it, which must not keep it from opening.
  if (pending.opened->origin == SceneOrigin::kept_view) {
    notice->text = "The view that was left cannot be shown. " + notice->text;
    OpenRequest again = request;
    again.file.volumes.front() = pending.opened->file.volumes.front();
    again.takes_kept_view = false;
    start(std::move(again), pending.play);
  }
}

// An added volume that lies apart is refused, and the user may have it put in the middle.
void Session::poll_stream() {
  const std::span added = added_layers(current_->scene);
  if (added.empty() || current_->info_of(added.back().source) != nullptr) return streaming_->poll();
  Layer wanted = added.back();
  try {
    streaming_->poll();
  } catch (const LiesApart& apart) {
    wanted.placement.shift += apart.shift;
    question = AskCentre{
        apart.what(), [this, wanted] {
          if (!current_ || wanted.source >= current_->references.size()) return;
          attempt([&] {
            add_volume(current_->scene, current_->sampled(), wanted.source, wanted.channel).placement =
                wanted.placement;
          });
        }};
  }
}

void Session::stream() {
  const Sources before = current_->lease.request().sources;
  const bool reloading = streaming_->state() == State::reloading;
  poll_stream();
  if (reloading && streaming_->state() == State::idle && notice && notice->failure) notice.reset();
  if (exporting || gpu_lost_) {
    streaming_->stop_reading_ahead();
  } else {
    if (!load_status() && follows_file && watch_ && watch_->take_change()) streaming_->reload();
    streaming_->follow(view_size);
  }
  if (before != current_->lease.request().sources) watch_files();
}

void Session::update(bool editing) {
  if (pending_) poll_opening();
  if (streaming() != nullptr) report_failure([&] { stream(); });
  if (!gpu_lost_ && notice && notice->failure && loader_.cache().device()->lost()) rescue(notice->text);
  if (!loader_.status() && !exporting && !gpu_lost_)
    loader_.cache().trim(current_ ? &current_->lease : nullptr);
  // A change of channel is one step together with the transfer function that comes with it.
  if (Document* shown = document(); shown != nullptr && !editing && shown->has_fields())
    shown->history.record(shown->scene);
}

std::optional<double> Session::seconds_to_wake() const {
  return streaming_ && !pending_ && !exporting && !gpu_lost_ ? streaming_->seconds_to_wake() : std::nullopt;
}

void Session::rescue(const std::string& cause) {
  gpu_lost_ = true;
  cancel_load();
  std::string advice = "Restart";
  if (current_) {
    current_->playback.playing = false;
    const fs::path name = "rescued.scene.json", path = state_ / name;
    const bool saved = state_.change([&] { state_.write(name, scene_file()); });
    if (saved) recent_.add(path);
    advice = saved ? "The scene is saved as " + path.string() + ". Restart and open it"
                   : "Save the scene from the File menu and restart";
  }
  notice = {"The GPU has failed, and cannot be used again until Pitchlight restarts. " + cause + " " +
                advice + ", with --backend cpu if this happens again.",
            true};
}

void Session::watch_files() {
  std::vector<fs::path> files;
  for (const auto& source : current_->lease.request().sources) {
    if (source) std::ranges::copy(files_of(*source), std::back_inserter(files));
  }
  // A watch that stays on through a reload also sees the changes that were made during it.
  if (files == watched_) return;
  watched_ = files;
  watch_ = files.empty() ? nullptr : std::make_unique<FileWatch>(std::move(files), wake_);
}

void Session::remember_view(std::optional<Document>& document) {
  if (!document || document->reference().path.empty()) return;
  if (std::ranges::any_of(document->references, [](const auto& volume) { return volume.array != nullptr; }))
    return;
  const bool discards = document->discarded && document->is_as(*document->discarded);
  SceneFile now = discards ? document->saved : document->file(view_size);
  views_.keep(*document->source(), document->kept, now,
              document->replaces_kept_view ? KeptViews::Keep::all : KeptViews::Keep::changes);
  document->kept = std::move(now);
}

}  // namespace pitchlight

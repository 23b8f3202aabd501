#include "app/gui/dialogs/export_dialog.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "app/gui/shell/window.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "io/picture/film_writer.hpp"
#include "render/scene/animation.hpp"

namespace pitchlight::gui {
namespace {

constexpr std::array<const char*, 4> extensions{".png", ".mp4", ".gif", ".png"};

ImageSize scaled(ImageSize size, double factor) {
  factor = std::min(factor, static_cast<double>(largest_picture_side) / std::max(size.width, size.height));
  return {std::max(1, static_cast<int>(size.width * factor)),
          std::max(1, static_cast<int>(size.height * factor))};
}

void side_field(const char* id, int& pixels, float width) {
  ImGui::SetNextItemWidth(width);
  if (double value = pixels; number_field(id, value, 4, {1, largest_picture_side}, "%.0f px"))
    pixels = static_cast<int>(value);
}

}  // namespace

std::filesystem::path suggested_path(const Document& document, std::string_view extension) {
  const std::filesystem::path& model =
      document.scene_path.empty() ? document.reference().path : document.scene_path;
  std::filesystem::path name = model.empty() ? "pitchlight" : model.stem();
  if (model.extension() == ".gz" || model.extension() == ".bz2") name = name.stem();
  // Of a pattern, what comes before the number.
  const std::string stem = name.string().substr(0, name.string().find_first_of("#*%"));
  if (std::error_code missing; !exists(model, missing)) name = stem.empty() ? "pitchlight" : stem;
  name += extension;
  return access(model.parent_path().c_str(), W_OK) == 0 ? model.parent_path() / name : name;
}

void ExportDialog::open(const Document& document, const UiState& ui) {
  choosing_ = true;
  const ImageSize before = view();
  panes_size_ = ui.all_panes;
  first_size_ = ui.first_pane;
  const Scene& scene = document.scene;
  all_panes_ = scene.annotations.slices.shown &&
               (scene.annotations.slices.arrangement != Arrangement::first_large || all_panes_);
  if (view() != before) size_ = scaled(view(), kind_ == picture ? 2 : 1);
  if (!std::exchange(had_keyframes_, scene.timeline.is_film()) && had_keyframes_) motion_ = keyed;
}

void ExportDialog::draw_size() {
  const std::array<ImageSize, 5> sizes{view(), scaled(view(), 2), scaled(view(), 4), ImageSize{1920, 1080},
                                       ImageSize{3840, 2160}};
  auto chosen = static_cast<int>(std::ranges::find(sizes, size_) - sizes.begin());
  row_label("Size",
            "Up to 16,384 pixels a side. The picture's height always shows what the view's height does.");
  if (segmented("size", chosen, {{"As shown"}, {"2×"}, {"4×"}, {"HD", "1920 × 1080"}, {"4K", "3840 × 2160"}}))
    size_ = sizes.at(chosen);
  row_label("Width, height", "Drag sideways, or click to type.");
  const float half = share_of_line(2);
  side_field("export width", size_.width, half);
  ImGui::SameLine();
  side_field("export height", size_.height, half);
}

void ExportDialog::draw_motion(Document& document) {
  const std::uint64_t steps = document.info().frames;
  const Timeline& timeline = document.scene.timeline;
  std::vector<int> motions;
  std::vector<Choice> choices;
  const auto offer = [&](Motion motion, bool possible, Choice choice) {
    if (!possible) return;
    motions.push_back(motion);
    choices.push_back(choice);
  };
  offer(keyed, timeline.is_film(), {"Keyframes", "The film on the timeline."});
  offer(in_time, steps > 1, {"Time", "Every time step, at the rate that they play at."});
  offer(turning, true, {"Turntable", "One full turn of the present view."});
  offer(both, steps > 1, {"Both", "One full turn, with the time steps spread over it."});
  if (std::ranges::count(motions, motion_) == 0) motion_ = motions.front();
  if (choices.size() > 1) {
    row_label("Motion", "What changes from frame to frame.");
    if (auto chosen = static_cast<int>(std::ranges::find(motions, motion_) - motions.begin());
        segmented("motion", chosen, choices))
      motion_ = motions.at(chosen);
  } else {
    row("Motion", "A turntable: one full turn of the view",
        "For any other motion, add keyframes in the Figure tab.", 104);
  }
  if (motion_ == keyed) {
    row_label("Frame rate", fmt::format("Frames a second, for {:.3g} seconds.", timeline.seconds()));
    if (double& rate = document.scene.timeline.frames_per_second;
        slider("frame rate", rate, {5, 60}, "%.0f fps"))
      rate = std::clamp(std::round(rate), 1.0, 240.0);
    return;
  }
  if (motion_ == in_time) {
    const double rate = document.playback.steps_per_second;
    row("Length",
        fmt::format("{} steps at {:.3g} fps: {:.1f} s", steps, rate, static_cast<double>(steps) / rate),
        "The rate is set in the bar under the view.", 104);
    return;
  }
  row_label("Duration", "The time for one turn about the view's up direction.");
  slider("duration", seconds_, {1, 60}, "%.1f s", Spacing::logarithmic);
  row_label("Frame rate", "Frames a second.");
  if (slider("frame rate", rate_, {5, 60}, "%.0f fps")) rate_ = std::round(rate_);
}

void ExportDialog::draw_choices(Session& session, FileBrowser& browser, JobDialog& job) {
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (segmented("kind", kind_,
                {{"Picture", "A PNG that carries its scene."},
                 {"MP4", "A film, as H.264 video. Needs ffmpeg."},
                 {"GIF", "A film that loops. Needs ffmpeg."},
                 {"Frames", "A film, as numbered PNG files."}}))
    size_ = scaled(view(), kind_ == picture ? 2 : 1);
  gap(2);
  if (const SliceSettings& slices = session.document()->scene.annotations.slices;
      slices.shown && slices.panes.size() > 1) {
    row_label("Views", "The Measure tab sets which views there are, and their layout.");
    if (segmented("views", all_panes_, {{"The main view"}, {"All views"}}))
      size_ = scaled(view(), kind_ == picture ? 2 : 1);
  }
  draw_size();
  if (kind_ != picture) draw_motion(*session.document());
  if (kind_ == picture || kind_ == frames) {
    toggle("Transparent background", transparent_, "Alpha in place of the background colour.");
    toggle("Keep file paths in the picture", keep_paths_,
           "Helps another computer find the volume. File and folder names often identify a patient.");
  }
  gap();
  const Answer answer = closing_buttons("Export…", true, Keys::escape, 140);
  choosing_ = answer == Answer::none_yet;
  if (answer != Answer::accepted) return;
  std::filesystem::path suggestion = suggested_path(*session.document(), extensions.at(kind_));
  if (!last_path_.empty()) suggestion = last_path_.parent_path() / suggestion.filename();
  browser.open({.title = "Export to",
                .start = suggestion,
                .extensions = {extensions.at(kind_)},
                .saving = true,
                .note = kind_ == frames ? "NAME.png writes NAME_0000.png, NAME_0001.png and so on." : "",
                .replaced_by =
                    [this, &session](const std::filesystem::path& path) {
                      const Document* document = session.document();
                      return (document != nullptr ? options_for(*document, path) : ExportOptions{path})
                          .replaced_files();
                    },
                .on_chosen = [this, &session,
                              &job](const std::filesystem::path& path) { start(session, path, job); }});
}

ExportOptions ExportDialog::options_for(const Document& document, const std::filesystem::path& path) const {
  ExportOptions options{path, transparent_ && !is_video(path)};
  options.keep_paths = keep_paths_;
  options.state_folder = user_state_folder();
  if (kind_ == picture) return options;
  if (motion_ == keyed) {
    options.frames_per_second = document.scene.timeline.frames_per_second;
    options.keyed_frames = frames_of(document.scene.timeline, options.frames_per_second);
    return options;
  }
  if (motion_ != turning) options.steps = {0, document.info().frames - 1};
  if (motion_ != in_time) options.turntable_frames = static_cast<int>(std::lround(seconds_ * rate_));
  options.frames_per_second = motion_ == in_time ? document.playback.steps_per_second : rate_;
  return options;
}

void ExportDialog::start(Session& session, const std::filesystem::path& path, JobDialog& job) {
  const Document* document = session.document();
  if (document == nullptr || session.load_status() || !document->ready()) {
    session.notice = {"The volume is still loading. Export it when it is complete.", true};
    return;
  }
  SceneFile file = session.scene_file();
  file.image = size_;
  last_path_ = kind_ == frames ? numbered_frame_path(path, 0) : path;
  SliceSettings& slices = file.scene.annotations.slices;
  slices.exported = slices.shown && (all_panes_ || slices.panes.front() != Pane::volume);
  if (slices.exported && !all_panes_) slices.panes.resize(1);
  const std::string done =
      "Exported " + last_path_.string() + (kind_ == frames ? " and the frames after it" : "");
  job.start(session, {"Exporting", last_path_.string(),
                      export_work(document->lease, std::move(file), options_for(*document, path)),
                      [&session, done] { session.notice = {done}; }});
}

void ExportDialog::draw(Session& session, FileBrowser& browser, JobDialog& job) {
  if (session.document() == nullptr) choosing_ = false;
  if (!is_open() || !begin_dialog("Export a picture or film", 460)) return;
  draw_choices(session, browser, job);
  end_dialog(!is_open());
}

}  // namespace pitchlight::gui

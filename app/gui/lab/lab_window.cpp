#include "app/gui/lab/lab_window.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/gui/lab/free_play_form.hpp"
#include "app/gui/lab/memory_drawing.hpp"
#include "app/gui/lab/parts.hpp"
#include "app/gui/shell/window.hpp"
#include "cuda/lab/listing.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::gui {
namespace {

constexpr const char* free_play_id = "free-play";

void draw_origin(const lab::Lab& lab) {
  const VolumeInfo& info = lab.subject().info();
  const bool real = lab.gpu().present();
  badge(real ? "Run for real" : "Predicted, not run", real ? colour::good : colour::warning);
  landmark(real ? "lab executes" : "lab predicts");
  ImGui::SameLine();
  text(fmt::format(
           "{}, {} {}{}. {}.", info.name, to_string(info.size), name_of(info.type),
           lab.subject().slice_step() > 1 ? fmt::format(", one slice in {}", lab.subject().slice_step()) : "",
           real ? lab.gpu().name : "Results come from the CPU model, because " + lab.gpu().absence),
       colour::muted);
}

std::string_view shelf_of(const lab::Case& which) {
  if (which.group == lab::Group::right_path) return "Right paths";
  if (which.group == lab::Group::harmless) return "Looks wrong, and works";
  return which.classic ? "Classic mistakes" : "More mistakes";
}

std::string timing_of(const lab::Result& result) {
  return fmt::format("{:.3f} ms, {:.1f} GB/s", *result.milliseconds, result.gigabytes_per_second());
}

}  // namespace

void LabWindow::open(const Device& device, const std::shared_ptr<const VolumeSource>& source,
                     Selection selection) {
  open_ = true;
  if (session_ && session_->is_of(source, selection) && session_->failure().empty()) return;
  session_ = std::make_unique<LabSession>(device, source, selection);
  uploaded_ = 0;
}

void LabWindow::draw() {
  if (!open_ || !begin_dialog("Upload lab", 1280, 940)) return;
  if (close_button()) open_ = session_->simulating = false;
  if (!session_->failure().empty()) notice(session_->failure(), colour::bad);
  if (const lab::Lab* lab = session_->lab()) {
    draw_origin(*lab);
    gap(2);
    ImGui::BeginChild("cases", {px(330), 0});
    draw_list(*lab);
    ImGui::EndChild();
    ImGui::SameLine(0, px(18));
    ImGui::PushID(page_.c_str());
    ImGui::BeginChild("page");
    const auto which = std::ranges::find(lab->cases(), page_, &lab::Case::id);
    if (page_.empty()) draw_paths(*lab);
    if (page_ == free_play_id) draw_free_play(*lab);
    if (which != lab->cases().end()) draw_case(*which);
    ImGui::EndChild();
    ImGui::PopID();
  } else if (session_->busy()) {
    text("Reading the volume...", colour::muted);
  }
  end_dialog(!open_);
  // Last, so that what was clicked in this frame starts at once. What it takes in is drawn in the next.
  if (session_->update(page_)) Window::wake();
}

void LabWindow::draw_list(const lab::Lab& lab) {
  const auto item = [&](std::string_view title, const std::string& id) {
    if (!list_item(title, page_ == id)) return;
    page_ = id;
    copied_.clear();
  };
  item("Start here", std::string(lab::first_case_id));
  item("Free play", free_play_id);
  std::string_view shelf;
  for (const lab::Case& which : lab.cases()) {
    if (shelf != shelf_of(which)) {
      heading(shelf = shelf_of(which));
      if (which.group == lab::Group::right_path) item("All, side by side", "");
    }
    if (which.id != lab::first_case_id) item(which.title, which.id);
  }
}

void LabWindow::draw_paths(const lab::Lab& lab) {
  text("The right paths, side by side", colour::text, Font::title);
  wrapped(lab.gpu().present() ? "Each takes the volume to a 3D array, where a kernel reads every voxel back "
                                "through tex3D. A time is the "
                                "median of seven runs, or for the simulation the mean of its frames."
                              : "Each takes the volume to a 3D array on the CPU model. Times need a GPU.",
          colour::muted);
  gap();
  double fastest = 0;
  const std::span paths(lab.cases().begin(),
                        std::ranges::count(lab.cases(), lab::Group::right_path, &lab::Case::group));
  for (const lab::Case& path : paths) {
    const LabSession::Entry* entry = session_->entry(path.id);
    if (entry && entry->result && entry->result->milliseconds)
      fastest = std::max(fastest, entry->result->gigabytes_per_second());
  }
  for (const lab::Case& path : paths) {
    const LabSession::Entry* entry = session_->entry(path.id);
    row_label(path.title, path.reason, 280);
    if (entry == nullptr || !entry->result) {
      wrapped(entry == nullptr ? "Waiting..." : entry->failure,
              entry == nullptr ? colour::faint : colour::bad);
      continue;
    }
    const lab::Result& result = *entry->result;
    const std::string& verdict = result.shown().verdict;
    badge(verdict != "ok" ? verdict
          : result.actual ? "verified"
                          : "predicted right",
          verdict_colour(verdict));
    landmark("path " + path.id + " " + verdict);
    ImGui::SameLine();
    text(binary_size(result.moved.value()) + (result.milliseconds ? " in " + timing_of(result) : ""));
    if (result.milliseconds) progress_bar(result.gigabytes_per_second() / fastest);
  }
  gap();
  if (button("Run again")) {
    for (const lab::Case& path : paths) session_->forget(path.id);
  }
}

void LabWindow::copy_button(const char* label, const lab::Experiment& experiment) {
  ImGui::SameLine();
  if (button(label, "A complete program for nvcc, which does this and counts the wrong voxels.")) {
    ImGui::SetClipboardText(program_of(experiment).c_str());
    copied_ = label;
  }
  if (copied_ != label) return;
  ImGui::SameLine();
  text("Copied", colour::good);
  landmark("copied");
}

void LabWindow::draw_case(const lab::Case& which) {
  text(which.title, colour::text, Font::title);
  if (which.id == lab::first_case_id) {
    wrapped(
        "Start here. The GPU pads each row of a volume, and the distance from one row to the next is called "
        "the pitch. Most broken uploads disagree with CUDA about where a row begins. Each case on the left "
        "makes one mistake, and shows what it does.",
        colour::muted);
  }
  wrapped(which.reason);
  gap(2);
  draw_result(which);
  draw_memory(which);
  gap(2);
  if (button("Run again")) session_->forget(which.id);
  copy_button("Copy as C++", which.tried);
  if (which.group == lab::Group::mistake) copy_button("Copy the fix as C++", *which.right);
  if (which.tried.reading.diffuses) {
    ImGui::SameLine();
    if (primary_button(session_->simulating ? "Pause" : "Play")) session_->simulating = !session_->simulating;
  }
  if (which.right) {
    ImGui::SameLine();
    ImGui::Checkbox("Whole listing", &whole_listing_);
  }
  draw_listings(which, whole_listing_);
}

void LabWindow::draw_free_play(const lab::Lab& lab) {
  if (!play_) play_.emplace(lab::FreePlay::Setup{}, lab.gpu());
  text("Free play", colour::text, Font::title);
  bool changed = free_play_form(*play_, lab.gpu());
  gap(2);
  if (primary_button(lab.gpu().present() ? "Run" : "Predict")) session_->run(*play_);
  ImGui::SameLine();
  if (button("Put it right")) {
    play_->call = play_->right_call();
    changed = true;
  }
  if (changed) {
    copied_.clear();
    session_->forget(free_play_id);
  }
  const lab::Case which = play_->to_case();
  copy_button("Copy as C++", which.tried);
  if (session_->entry(free_play_id) != nullptr) draw_result(which);
  draw_memory(which);
}

void LabWindow::draw_result(const lab::Case& which) {
  const LabSession::Entry* entry = session_->entry(which.id);
  if (entry != nullptr && !entry->result) return notice(entry->failure, colour::bad);
  if (entry == nullptr) {
    text("Running...", colour::muted);
    return draw_pictures(which, {});
  }
  const lab::Result& result = *entry->result;
  const std::string& verdict = result.shown().verdict;
  badge(result.actual ? verdict : "predicted: " + verdict, verdict_colour(verdict));
  landmark(fmt::format("result {} {}", verdict, result.shown().wrong_voxels));
  ImGui::SameLine();
  std::string summary = summary_of(result);
  if (result.milliseconds) summary += " " + timing_of(result) + ".";
  if (result.drift_voxels) summary += fmt::format(" Drift: {:.3f} voxels.", *result.drift_voxels);
  wrapped(summary, colour::text, Font::strong);
  if (result.actual && !result.agrees) {
    notice(fmt::format("This driver differs from the model, which expected {} and {} wrong voxels.",
                       result.predicted.status, grouped(result.predicted.wrong_voxels)),
           colour::warning);
  }
  draw_pictures(which, result);
}

void LabWindow::draw_pictures(const lab::Case& which, const lab::Result& result) {
  const LabSession::Pictures& pictures = session_->pictures();
  const bool ready = pictures.of.get() == &result;
  if (ready && uploaded_ != pictures.serial) {
    got_.upload(pictures.got);
    meant_.upload(pictures.meant);
    uploaded_ = pictures.serial;
  }
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const ImVec2 size{
      std::max((room.x - px(8)) / 2, 1.0F),
      std::clamp(room.y - px(which.group == lab::Group::free_play ? 170 : 400), px(200), px(380))};
  const int rounds = ready ? session_->simulated_rounds() : 0;
  for (const bool got : {true, false}) {
    if (!got) ImGui::SameLine(0, px(8));
    const std::string arrived = rounds > 0                ? fmt::format("Round {}", rounds)
                                : result.actual || !ready ? "What arrived"
                                                          : "What would arrive";
    const std::string meant =
        rounds > 0 ? fmt::format("What was meant at round {}", which.tried.reading.rounds) : "What was meant";
    turnable_picture(got ? "picture got" : "picture meant", size,
                     !ready ? nullptr
                     : got  ? &got_
                            : &meant_,
                     got ? arrived : meant, session_->turn);
  }
}

}  // namespace pitchlight::gui

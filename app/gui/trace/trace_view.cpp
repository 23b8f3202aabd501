#include "app/gui/trace/trace_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "app/gui/lab/parts.hpp"
#include "app/gui/shell/window.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::gui {
namespace {

const char* severity_of(const copy3d::Finding& finding) {
  return finding.certain ? "error" : "suspicion";
}

ImU32 colour_of(const copy3d::Finding& finding) {
  return finding.certain ? colour::bad : colour::warning;
}

// "viewer.cu:35" of "upload(float*) (src/viewer.cu:35)". A long name is cut, but not its line.
std::string place_of(const trace::RecordedCall& call) {
  if (call.stack.empty()) return {};
  const std::string& frame = call.stack.front();
  const std::size_t start = frame.find_last_of("/(") + 1;
  const std::string place = frame.substr(start, frame.size() - start - (frame.ends_with(')') ? 1 : 0));
  const std::size_t line = std::min(place.find_last_of(":+"), place.size());
  return shortened(place.substr(0, line), px(104), Font::small) + place.substr(line);
}

}  // namespace

void TraceView::open(const Device& device, OpenTrace trace) {
  pictures_.reset();
  trace_ = std::make_shared<const OpenTrace>(std::move(trace));
  if (!steps().empty()) pictures_.emplace(device, trace_);
  inks_.assign(record().calls.size(), 0);
  for (const trace::RecordedFinding& entry : std::views::reverse(record().findings))
    inks_[entry.call] = colour_of(entry.finding);
  if (!record().findings.empty()) return show_call(record().findings.front().call);
  const auto first_write =
      std::ranges::find_if(steps(), [](const trace::Step& step) { return step.write.has_value(); });
  show_call(first_write != steps().end() ? first_write->call : 0);
}

const trace::Write* TraceView::write() const {
  return step_ && steps()[*step_].write ? &*steps()[*step_].write : nullptr;
}

void TraceView::show_call(std::size_t call) {
  call_ = call;
  step_.reset();
  const auto step = std::ranges::find(steps(), call, &trace::Step::call);
  if (step != steps().end()) show_step(step - steps().begin());
}

void TraceView::show_step(std::size_t step) {
  step_ = step;
  call_ = steps()[step].call;
  scroll_to_step_ = true;
  Window::wake();
}

void TraceView::draw() {
  if (!trace_ || !(pictures_ ? begin_dialog("Capture", 1600, 980) : begin_dialog("Trace", 1100, 720))) return;
  const bool closing = close_button();
  std::string command;
  for (const std::string& word : record().command) command += word + ' ';
  text(shortened(command, ImGui::GetContentRegionAvail().x, Font::mono), colour::text, Font::mono);
  wrapped(fmt::format("{} The program ended with status {}.", summary_of(record()), record().status),
          colour::text, Font::strong);
  for (const std::string& note : record().notes) notice(note, colour::warning);
  wrapped(trace::blind_spots, colour::muted, Font::small);
  gap(2);
  if (pictures_) draw_stepping();
  ImGui::BeginChild("calls", {px(pictures_ ? 290 : 330), 0});
  draw_list();
  ImGui::EndChild();
  ImGui::SameLine(0, px(14));
  if (pictures_) {
    ImGui::BeginChild("voxels", {std::max(ImGui::GetContentRegionAvail().x - px(340), px(100)), 0});
    if (write() != nullptr) pictures_->draw(*step_);
    if (write() == nullptr)
      wrapped("No voxels were saved for this call. Choose one that writes an array or a pitched buffer.",
              colour::muted);
    ImGui::EndChild();
    ImGui::SameLine(0, px(14));
  }
  ImGui::BeginChild("call");
  if (call_ < record().calls.size()) draw_call();
  ImGui::EndChild();
  if (closing) {
    pictures_.reset();
    trace_.reset();
  }
  end_dialog(closing);
}

void TraceView::draw_stepping() {
  const bool keys = !ImGui::GetIO().WantTextInput;
  // The nearest step in that direction: any, or else one that writes the volume on show.
  const auto move = [&](int direction, bool same_volume) {
    for (std::size_t i = step_.value_or(0) + direction; i < steps().size(); i += direction) {
      const std::optional<trace::Write>& other = steps()[i].write;
      if (!same_volume || (other && (write() == nullptr || other->volume == write()->volume)))
        return show_step(i);
    }
  };
  if (button("Previous write", "To the same volume (Left). Up and Down go call by call.") ||
      (keys && key_pressed(ImGuiKey_LeftArrow)))
    move(-1, true);
  ImGui::SameLine();
  if (button("Next write", "To the same volume (Right). Up and Down go call by call.") ||
      (keys && key_pressed(ImGuiKey_RightArrow)))
    move(1, true);
  if (keys && key_pressed(ImGuiKey_UpArrow)) move(-1, false);
  if (keys && key_pressed(ImGuiKey_DownArrow)) move(1, false);
  ImGui::SameLine();
  draw_timeline();
  if (step_) landmark(fmt::format("step {}", *step_ + 1));
  gap(2);
}

void TraceView::draw_timeline() {
  const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x, 1.0F), ImGui::GetFrameHeight()};
  hot_spot("timeline", size,
           "Every call in order. Tall marks write a volume, and red or yellow ones have a finding.");
  const ImVec2 low = ImGui::GetItemRectMin();
  const float pitch = size.x / static_cast<float>(steps().size());
  if (ImGui::IsItemActive()) {
    const float at =
        std::clamp((ImGui::GetMousePos().x - low.x) / pitch, 0.0F, static_cast<float>(steps().size() - 1));
    if (step_ != static_cast<std::size_t>(at)) show_step(static_cast<std::size_t>(at));
  }
  canvas().AddRectFilled(low, low + size, colour::well, px(4));
  const auto left_of = [&](std::size_t step) { return low.x + pitch * static_cast<float>(step); };
  const float width = std::max(pitch - px(2), 1.0F);
  // Findings go last, so that they show where calls share a pixel.
  for (const bool findings : {false, true}) {
    float drawn_to = 0;
    for (std::size_t i = 0; i < steps().size(); ++i) {
      const trace::Step& step = steps()[i];
      if ((inks_[step.call] != 0) != findings || left_of(i) < drawn_to) continue;
      drawn_to = left_of(i) + 1;
      const float inset = size.y * (step.write ? 0.15F : 0.38F);
      canvas().AddRectFilled({left_of(i), low.y + inset}, {left_of(i) + width, low.y + size.y - inset},
                             findings     ? inks_[step.call]
                             : step.write ? colour::blue
                                          : colour::faint);
    }
  }
  if (step_)
    canvas().AddRect({left_of(*step_) - 1, low.y}, {left_of(*step_) + width + 1, low.y + size.y},
                     colour::text, 0, 0, px(2));
}

void TraceView::draw_list() {
  if (!record().findings.empty()) heading("Findings");
  for (const trace::RecordedFinding& entry : record().findings) {
    if (list_item(entry.finding.rule, call_ == entry.call, severity_of(entry.finding))) show_call(entry.call);
  }
  if (pictures_) {
    heading("Calls", "In the order in which they were made.");
    ImGui::BeginChild("steps");
    const float top = ImGui::GetCursorPosY();
    rows_in_sight(steps().size(), [&](std::size_t i) {
      const trace::RecordedCall& call = record().calls[steps()[i].call];
      if (list_item(fmt::format("{} {}", i + 1, call.function), step_ == i, place_of(call))) show_step(i);
    });
    const float pitch = (ImGui::GetCursorPosY() - top) / static_cast<float>(steps().size());
    const float y = top + pitch * static_cast<float>(step_.value_or(0));
    if (std::exchange(scroll_to_step_, false))
      ImGui::SetScrollY(std::min(y, std::max(ImGui::GetScrollY(), y + pitch - ImGui::GetWindowHeight())));
    return ImGui::EndChild();
  }
  heading("Calls", "In the order in which each was first made. Repeats are counted.");
  rows_in_sight(record().calls.size(), [&](std::size_t i) {
    const trace::RecordedCall& call = record().calls[i];
    if (list_item(call.function, call_ == i, call.count > 1 ? grouped(call.count) + " times" : "")) call_ = i;
  });
  if (record().totals.unlisted_calls > 0) {
    wrapped(grouped(record().totals.unlisted_calls) + " more calls were judged but not kept.", colour::muted);
  }
}

void TraceView::draw_call() const {
  const trace::RecordedCall& call = record().calls[call_];
  wrapped(call.function, colour::text, Font::title);
  landmark("call " + call.function);
  for (std::size_t i = 0; i < call.stack.size(); ++i)
    wrapped((i == 0 ? "at " : "by ") + call.stack[i], colour::muted, Font::small_mono);
  gap();
  std::vector<const copy3d::Finding*> findings;
  for (const trace::RecordedFinding& entry : record().findings) {
    if (entry.call != call_) continue;
    findings.push_back(&entry.finding);
    badge(severity_of(entry.finding), colour_of(entry.finding));
    draw_finding(entry.finding);
    gap();
  }
  for (const trace::Field& field : call.fields) {
    const auto blamed = std::ranges::find(findings, field.name, &copy3d::Finding::field);
    row_label(field.name, {}, 130);
    wrapped(field.value, blamed == findings.end() ? colour::text : colour_of(**blamed), Font::small_mono);
  }
  row_label("result", {}, 130);
  text(call.result, colour::text, Font::small_mono);
}

}  // namespace pitchlight::gui

#include <fmt/core.h>

#include <algorithm>

#include "app/gui/inspector/sections.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::gui {
namespace {

void describe(const UploadReport& report) {
  const std::uint64_t bytes = report.size.voxels() * bytes_of(report.format.stored);
  std::string words = fmt::format(
      "{} of {} in {} slab{} on {} lane{}", binary_size(bytes), name_of(report.format.stored),
      report.slabs.size(), report.slabs.size() == 1 ? "" : "s", report.lanes, report.lanes == 1 ? "" : "s");
  if (report.executed && report.resident_ms > 0)
    words += fmt::format(": {}, {}", duration_text(report.resident_ms), rate_text(bytes, report.resident_ms));
  wrapped(words, colour::muted);
  if (report.state == StepState::verified) {
    wrapped(
        fmt::format("✓ All {} checksums, read back through tex3D, match the host's.", report.slabs.size()),
        colour::good);
  }
  if (!report.failure.empty()) notice(report.failure, colour::bad);
  if (!report.executed)
    notice(
        "Not executed. The CPU is drawing, so these are the calls that a GPU would be sent, assuming a pitch "
        "that is a multiple of 512 bytes.",
        colour::warning);
}

std::optional<Pace> replay_buttons() {
  const float width = share_of_line(3);
  std::optional<Pace> pace;
  if (button("Upload again", "Repeat the upload at full speed.", width)) pace = Pace::full;
  ImGui::SameLine();
  if (button("Slow motion", "Repeat the upload on three lanes, slowly enough to follow.", width))
    pace = Pace::slow;
  ImGui::SameLine();
  if (button("Step by step", "Repeat the upload, waiting for you before each read and each copy.", width))
    pace = Pace::stepped;
  return pace;
}

void pace_buttons(UploadMonitor& monitor) {
  const float width = share_of_line(3);
  if (button("Full speed", "Let the rest of the upload run.", width)) monitor.set_pace(Pace::full);
  ImGui::SameLine();
  const bool slow = monitor.pace() == Pace::slow;
  if (button(slow ? "Pause" : "Play slowly", {}, width)) monitor.set_pace(slow ? Pace::stepped : Pace::slow);
  ImGui::SameLine();
  if (primary_button("Step", "Run one more read or copy.", width)) monitor.step();
}

}  // namespace

std::optional<Pace> upload_summary(const UploadReport& report, UploadMonitor& monitor, bool complete) {
  text("Upload", colour::text, Font::title);
  ImGui::SameLine(0, px(10));
  if (report.executed) {
    state_badge(report.state);
  } else {
    badge("not executed", colour::warning, "Nothing was sent to CUDA.");
  }
  landmark(fmt::format("upload {}", report.executed ? name_of(report.state) : "not executed"));
  landmark(
      fmt::format("slabs read {}", std::ranges::count(report.slabs, StepState::done, &SlabRecord::reading)));
  describe(report);
  if (complete || report.state == StepState::failed) return replay_buttons();
  pace_buttons(monitor);
  return std::nullopt;
}

}  // namespace pitchlight::gui

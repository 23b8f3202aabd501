#include <fmt/core.h>

#include <algorithm>

#include "app/gui/inspector/sections.hpp"
#include "app/gui/widgets.hpp"
#include "app/residency.hpp"
#include "render/quantities.hpp"

namespace pitchlight::gui {
namespace {

std::string memory_text(const Layer& layer, const UploadReport& report) {
  const char* memory = layer.recycled ? "reused memory" : "new memory";
  if (!report.executed || report.allocations.empty()) return memory;
  return fmt::format("{}, array {:#x}", memory, report.allocations.front().pointer.address);
}

}  // namespace

void resident_list(const Volume& volume) {
  for (const std::shared_ptr<Layer>& layer : volume.layers()) {
    const Size3 size = layer->reduction.size();
    row(layer == volume.labels ? "Labels" : fmt::format("Channel {}", layer->selection.channel),
        fmt::format("{} {}{}", to_string(size), name_of(layer->info().type),
                    layer->reduction.coarse() ? ", from " + to_string(layer->reduction.region.size) : ""));
  }
  const MemoryAccount account = volume.residency->account();
  row("Memory",
      fmt::format("{} of {}", binary_size(account.bytes + volume.plan.shared_bytes),
                  binary_size(account.limits.bytes)),
      "The most that all that is resident may take, with its grids, slabs and frame buffers, and the limit "
      "on it.");
  if (account.layers > volume.layers().size()) {
    row("Also resident", fmt::format("{} more", account.layers - volume.layers().size()),
        "The next time step, the uncropped overview, or a volume that is being replaced.");
  }
}

void step_uploads(const Volume& drawn, const Volume* next, bool playing) {
  const Layer& shown = *drawn.channels.front();
  row(fmt::format("Drawn: step {}", drawn.selection.frame), memory_text(shown, shown.monitor->report()));
  if (!playing) return wrapped("While a series plays, its next step is uploaded here.", colour::muted);
  // Until the next upload has begun, the last one holds its place, so that the rows below stay still.
  const bool begun = next != nullptr && next->monitor->revision() > 0;
  const Volume& latest = begun ? *next : drawn;
  const UploadReport report = latest.monitor->report();
  row(next != nullptr ? fmt::format("Next: step {}", next->selection.frame) : "Next",
      begun ? memory_text(*next->channels.front(), report) : "opening");
  if (begun) landmark(fmt::format("next step {}", next->selection.frame));
  row(fmt::format("Upload of {}", latest.selection.frame),
      latest.complete ? "took " + duration_text(report.resident_ms) : "in flight");
  const auto sent =
      std::ranges::find_if(report.slabs, [](const SlabRecord& slab) { return slab.bus.stream != 0; });
  row(report.executed ? "Streams" : "Threads",
      fmt::format("{} of its own{}", report.lanes,
                  sent == report.slabs.end() ? "" : fmt::format(", such as {:#x}", sent->bus.stream)),
      "None of them is the one that draws, so uploads and frames overlap.");
  ImGui::PushID("next step");
  timeline(report, latest.complete ? 0 : latest.monitor->now_ms(), report.slabs.size());
  ImGui::PopID();
}

}  // namespace pitchlight::gui

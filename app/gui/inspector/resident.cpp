#include <fmt/core.h>

#include <algorithm>

#include "app/gui/inspector/sections.hpp"
#include "app/gui/widgets.hpp"
#include "app/residency.hpp"
#include "render/quantities.hpp"

namespace pitchlight::gui {
namespace {

std::string memory_text(const Layer& layer, const UploadReport& report) {
  const std::string memory = layer.recycled ? "reused memory" : "new memory";
  if (!report.executed || report.allocations.empty()) return memory;
  return fmt::format("{}, array {:#x}", memory, report.allocations.front().pointer.address);
}

}  // namespace

void resident_list(const Volume& volume) {
  for (const std::shared_ptr<Layer>& layer : volume.layers()) {
    const Size3 size = layer->reduction.size();
    row(layer == volume.labels ? "Labels" : fmt::format("Channel {}", layer->selection.channel),
        fmt::format("{} {}{}", to_string(size), name_of(layer->info().type),
                    size == layer->info().size ? "" : ", from " + to_string(layer->reduction.region.size)));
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

void step_uploads(const Volume& drawn, const Volume* next) {
  const Layer& shown = *drawn.channels.front();
  row(fmt::format("Drawn: step {}", drawn.selection.frame), memory_text(shown, shown.monitor->report()));
  if (next == nullptr) return wrapped("While a series plays, its next step is uploaded here.", colour::muted);
  const UploadReport report = next->monitor->report();
  row(fmt::format("Next: step {}", next->selection.frame), memory_text(*next->channels.front(), report));
  landmark(fmt::format("next step {}", next->selection.frame));
  const auto sent =
      std::ranges::find_if(report.slabs, [](const SlabRecord& slab) { return slab.bus.stream != 0; });
  row("Upload", next->complete ? "ready after " + duration_text(report.resident_ms) : "in flight");
  row("Streams",
      sent == report.slabs.end() ? fmt::format("{} lanes", report.lanes)
                                 : fmt::format("{} of its own, from {:#x}", report.lanes, sent->bus.stream),
      "Each lane has a stream that is not the one that draws, so copies and frames overlap.");
  ImGui::PushID("next step");
  if (report.lanes > 0) timeline(report, next->complete ? 0 : next->monitor->now_ms(), report.slabs.size());
  ImGui::PopID();
}

}  // namespace pitchlight::gui

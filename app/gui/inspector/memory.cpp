#include <fmt/core.h>

#include <algorithm>

#include "app/gui/inspector/sections.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "render/base/quantities.hpp"
#include "render/cache/voxel_cache.hpp"

namespace pitchlight::gui {
namespace {

std::string memory_text(const CacheEntry& entry, const UploadReport& report) {
  const char* memory = entry.recycled ? "reused memory" : "new memory";
  if (!report.executed || report.allocations.empty()) return memory;
  return fmt::format("{}, array {:#x}", memory, report.allocations.front().pointer.address);
}

}  // namespace

void resident_list(const Lease& lease) {
  for (const LeasedField& leased : lease.fields()) {
    const std::optional<PoolShape>& pool = leased.entry->pool;
    row(leased.name.labels        ? "Labels"
        : leased.name.source != 0 ? "Added volume"
                                  : fmt::format("Channel {}", leased.name.channel),
        fmt::format("{} {}{}", to_string(leased.info.size), name_of(leased.info.type),
                    pool ? fmt::format(", in {} slots", grouped(pool->slots)) : ""));
  }
  const MemoryAccount account = lease.cache()->account();
  row("Memory",
      fmt::format("{} of {}", binary_size(account.bytes + account.extra_bytes + lease.plan().shared_bytes),
                  binary_size(account.limits.bytes)),
      "What the voxels, grids, slabs and frame buffers may take, and the memory budget.");
  if (account.extra_bytes > 0) {
    row("Extra arrays", binary_size(account.extra_bytes),
        "Stored gradients, with which shading takes one fetch in place of six, and channels packed side by "
        "side, "
        "which one fetch reads together. They use memory that the budget has to spare, and are given up "
        "first.");
    landmark("extra arrays");
  }
  if (account.fields > lease.fields().size()) {
    row("Also in memory", fmt::format("{} more", account.fields - lease.fields().size()),
        "The next time step, or a volume that is being replaced.");
  }
}

void step_uploads(const Lease& drawn, const Lease* next, bool playing) {
  const CacheEntry& shown = drawn.first();
  row(fmt::format("Drawn: step {}", drawn.request().step + 1), memory_text(shown, shown.monitor->report()));
  if (!playing) return wrapped("While a series plays, its next step is uploaded here.", colour::muted);
  // Until the next upload has begun, the last one holds its place, so that the rows below stay still.
  const bool begun = next != nullptr && next->first().monitor->revision() > 0;
  const Lease& latest = begun ? *next : drawn;
  const UploadReport report = latest.first().monitor->report();
  row(next != nullptr ? fmt::format("Next: step {}", next->request().step + 1) : "Next",
      begun ? memory_text(next->first(), report) : "opening");
  if (begun) landmark(fmt::format("next step {}", next->request().step));
  row(fmt::format("Upload of {}", latest.request().step + 1),
      latest.complete() ? "took " + duration_text(report.resident_ms) : "in flight");
  const auto sent =
      std::ranges::find_if(report.slabs, [](const SlabRecord& slab) { return slab.bus.stream != 0; });
  row(report.executed ? "Streams" : "Threads",
      fmt::format("{} of its own{}", report.lanes,
                  sent == report.slabs.end() ? "" : fmt::format(", such as {:#x}", sent->bus.stream)),
      "None of them is the one that draws, so uploads and frames overlap.");
  ImGui::PushID("next step");
  timeline(report, latest.complete() ? 0 : latest.first().monitor->now_ms(), report.slabs.size());
  ImGui::PopID();
}

}  // namespace pitchlight::gui

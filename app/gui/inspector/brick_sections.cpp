#include "app/gui/inspector/brick_sections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "app/gui/inspector/sections.hpp"
#include "app/gui/shell/landmarks.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::gui {
namespace {

using kernel::brick_side;

ImU32 level_ink(std::size_t level) {
  constexpr std::array inks{colour::teal,   colour::blue, colour::violet,
                            colour::accent, colour::good, colour::warning};
  return inks.at(level % inks.size());
}

std::string level_name(const BrickField& field, std::size_t level) {
  return level < field.layout().true_levels() ? fmt::format("Level {}", level) : "Sketch";
}

std::string brick_text(const BrickField& field, PageNumber page) {
  const BrickName name = field.layout().name_of(page);
  return fmt::format("{}, brick {}", level_name(field, name.level), to_string(name.place));
}

void batch_details(const BrickField& streamed, const BatchRecord& batch) {
  text(fmt::format("Batch {}, read in {} on lane {}", grouped(batch.number), duration_text(batch.read_ms),
                   batch.lane + 1),
       colour::muted);
  copy_card(batch.bus, "From the call until the bricks were in their slots and their checksums were back.");
  wrapped("Each brick is one slice of the copy, and each of its own slices is one row.", colour::muted,
          Font::small);
  for (const StagedBrick& brick : batch.bricks) {
    field(fmt::format("slot {}", brick.slot), brick_text(streamed, brick.page),
          batch.bus.result.name.empty() || batch.bus.state == StepState::done
              ? ""
              : fmt::format("Host sum {:016x}, texture sum {:016x}.", brick.host_checksum,
                            brick.texture_checksum));
  }
}

}  // namespace

void brick_summary(const BrickField& field, const BrickReport& report, bool on_gpu) {
  text("Bricks", colour::text, Font::title);
  ImGui::SameLine(0, px(10));
  if (!on_gpu) {
    badge("not executed", colour::warning,
          "The CPU is drawing, so the copies are those that a GPU would be sent.");
  } else {
    state_badge(report.queued + report.loading > 0 ? StepState::in_flight : StepState::verified);
  }
  landmark("bricks");
  const VolumeInfo& info = field.source().info();
  wrapped(fmt::format("{} of {} is streamed in bricks of {}³ voxels, as rays ask for them.",
                      binary_size(info.stored_bytes()), name_of(info.type), brick_side),
          colour::muted);
  const BrickCounts& counts = report.counts;
  row("Misses", grouped(counts.misses), "The bricks that rays lacked, added up over all frames.");
  row("Loaded",
      fmt::format("{}, {}", grouped(counts.loads),
                  binary_size(counts.loads * kernel::brick_voxels * bytes_of(info.type))),
      "On a GPU, each one's checksum is read back through tex3D and compared with the host's.");
  row("Evictions", grouped(counts.evictions),
      "Bricks that gave up their slots. Those that were drawn longest ago go first.");
  row("On their way", fmt::format("{} being read, {} waiting", report.loading, grouped(report.queued)));
  row("Cancelled", grouped(counts.cancelled),
      "Bricks that were asked for, and no longer wanted before they came.");
  if (counts.failed > 0)
    notice(fmt::format("{} could not be read. {}", grouped(counts.failed), report.failure), colour::bad);
}

void pool_map(const BrickField& field, const BrickReport& report) {
  const std::size_t slots = report.slots.size(),
                    held = slots - std::ranges::count(report.slots, -1, &SlotRecord::level);
  const kernel::Int3 size = field.pool().texture(false).size;
  row("Slots", fmt::format("{} of {} filled", grouped(held), grouped(slots)));
  row("Memory", binary_size(slots * kernel::brick_voxels * bytes_of(field.format().texel)) +
                    (field.pool().texture(false).object != 0
                         ? fmt::format(", one array of {}x{}x{}", size.x, size.y, size.z)
                         : ""));
  const float width = ImGui::GetContentRegionAvail().x;
  const float side =
      std::clamp(std::floor(std::sqrt(width * px(120) / static_cast<float>(slots))), 1.0F, px(14));
  const std::size_t across = std::max<std::size_t>(static_cast<std::size_t>(width / side), 1);
  const ImVec2 corner = ImGui::GetCursorScreenPos(),
               extent(static_cast<float>(across) * side, static_cast<float>(divide_up(slots, across)) * side);
  canvas().AddRectFilled(corner, corner + extent, colour::well);
  const float filled = side > 3 ? side - 1 : side;
  // Runs of alike slots are one rectangle where no gap would show between them.
  for (std::size_t first = 0, end = 1; first < slots; first = end++) {
    const SlotRecord slot = report.slots[first];
    while (filled == side && end < slots && end % across != 0 && report.slots[end] == slot) ++end;
    if (slot.level < 0) continue;
    const std::size_t line = first / across;
    const ImVec2 low = corner + ImVec2(static_cast<float>(first % across), static_cast<float>(line)) * side;
    canvas().AddRectFilled(low, low + ImVec2(static_cast<float>(end - first - 1) * side + filled, filled),
                           colour::faded(level_ink(slot.level), slot.in_use ? 1 : 0.35F));
  }
  ImGui::Dummy(extent);
}

void page_table(const BrickField& field, const BrickReport& report) {
  const BrickLayout& layout = field.layout();
  row("Table",
      fmt::format("{} words, {}", grouped(layout.pages()), binary_size(layout.pages() * sizeof(PageNumber))));
  for (int index = 0; const BrickLevel& level : layout.levels()) {
    text(level_name(field, index), level_ink(index), Font::strong);
    ImGui::SameLine(px(76));
    wrapped(fmt::format("{}{}: {} of {} bricks", to_string(level.source->info().size),
                        level.built ? ", built" : "",
                        grouped(std::ranges::count(report.slots, index++, &SlotRecord::level)),
                        grouped(level.bricks.voxels())),
            colour::muted);
  }
}

void batch_list(const BrickField& field, const BrickReport& report, std::optional<BatchRecord>& chosen) {
  if (report.batches.empty()) return wrapped("None has been sent yet.", colour::muted);
  ImGui::BeginChild("batches", {0, px(110)});
  rows_in_sight(report.batches.size(), [&](std::size_t line) {
    const BatchRecord& batch = report.batches[report.batches.size() - 1 - line];
    const bool selected = chosen && chosen->number == batch.number;
    const Size3 extent = batch.bus.extent;
    if (list_item(fmt::format("{}: extent {}, {}, {}", grouped(batch.number), extent.x, extent.y, extent.z),
                  selected,
                  fmt::format("pitch {}, {}", batch.bus.destination.pointer.pitch, name_of(batch.bus.state))))
      chosen = selected ? std::nullopt : std::optional(batch);
  });
  ImGui::EndChild();
  batch_details(field, chosen && chosen->bricks.front().page < field.layout().pages()
                           ? *chosen
                           : report.batches.back());
}

void brick_trail(const BrickField& field, const BrickTrail& trail) {
  const auto [x, y, z] = trail.voxel;
  const Size3 chunk = trail.chunk_size;
  text(level_name(field, trail.brick.level), level_ink(trail.brick.level), Font::strong);
  code_block(chunk.voxels() == 1
                 ? "voxel " + to_string(trail.voxel)
                 : fmt::format("voxel {} is in chunk {} of {},\nat {}", to_string(trail.voxel),
                               to_string(Index3{x / chunk.x, y / chunk.y, z / chunk.z}), to_string(chunk),
                               to_string(Index3{x % chunk.x, y % chunk.y, z % chunk.z})));
  const Index3 local = trail.local;
  const std::uint64_t voxel_bytes = bytes_of(field.format().stored);
  text("Pinned and pitched", ink_of(Stage::pitched), Font::strong);
  code_block(
      fmt::format("brick {}, at {} with its border\n{} × {} + ({} × {} + {}) × {}\n= byte {} of its slice",
                  to_string(trail.brick.place), to_string(local), local.z, staged_row_voxels * voxel_bytes,
                  local.y, brick_side, local.x, voxel_bytes,
                  (local.z * staged_row_voxels + local.y * brick_side + local.x) * voxel_bytes));
  text("Slot", ink_of(Stage::array), Font::strong);
  if (trail.state != BrickState::resident) {
    constexpr std::array<std::string_view, 4> reasons{"No ray needs it now.", "It is being read.", "",
                                                      "It could not be read."};
    return code_block(fmt::format("page {} has no slot. {}", trail.page,
                                  reasons.at(static_cast<std::size_t>(trail.state))));
  }
  const bool in_array = field.pool().texture(false).object != 0;
  code_block(fmt::format("page {} → slot {}\nelement {} holds {:.9g}\nphysical value {:.9g}", trail.page,
                         trail.slot, to_string(in_array ? trail.in_pool : local), trail.texel,
                         trail.physical));
  landmark(fmt::format("slot holds {:.9g}", trail.physical));
}

}  // namespace pitchlight::gui

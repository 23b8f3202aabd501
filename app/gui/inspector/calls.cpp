#include <fmt/core.h>

#include "app/gui/inspector/sections.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::gui {
namespace {

// Fields sit closer together than controls do.
class TightLines {
 public:
  TightLines() { ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(8, 2)); }
  ~TightLines() { ImGui::PopStyleVar(); }
  TightLines(const TightLines&) = delete;
  TightLines& operator=(const TightLines&) = delete;
};

std::string address_text(std::uint64_t address) {
  return address == 0 ? "none yet" : fmt::format("{:#x}", address);
}

std::string pointer_text(const PitchedPointer& pointer) {
  return fmt::format("pitch {}, xsize {}, ysize {}", pointer.pitch, pointer.xsize, pointer.ysize);
}

std::string result_text(const CallResult& result) {
  return result.name.empty() ? "not called" : fmt::format("{} ({})", result.name, result.code);
}

void extent_field(Size3 extent, WidthUnit unit, std::string_view why) {
  field("extent", fmt::format("{}, {}, {}", extent.x, extent.y, extent.z),
        "Width, then height in rows, then depth in slices. Only the width's unit ever changes.");
  ImGui::SameLine();
  text(fmt::format("width in {}", name_of(unit)), unit == WidthUnit::bytes ? colour::accent : colour::teal,
       Font::small_mono);
  field("", why);
}

void side_fields(std::string_view prefix, const CopySide& side) {
  if (side.stage == Stage::array) {
    field(fmt::format("{}Array", prefix), address_text(side.pointer.address),
          "A handle, not an address. An array has no pitch.");
  } else {
    field(fmt::format("{}Ptr", prefix), pointer_text(side.pointer),
          fmt::format("At {}. The pitch is the bytes from one row to the next, and ysize the rows from one "
                      "slice to the next. Copies ignore xsize.",
                      address_text(side.pointer.address)));
  }
}

std::string conversion_text(const TexelFormat& format) {
  std::string steps = format.swap ? "swaps the bytes, " : "";
  const kernel::TexelRule& rule = format.rule;
  if (rule.padding_low <= rule.padding_high) steps += fmt::format("replaces padding by {}, ", rule.fill);
  if (rule.shift != 0) steps += fmt::format("subtracts {}, ", rule.shift);
  if (rule.scale != 1) steps += fmt::format("multiplies by {:.4g}, ", rule.scale);
  if (format.stored != format.texel) {
    steps += fmt::format("{} {} to {}, ", format.texel == VoxelType::float32 ? "narrows" : "shifts",
                         name_of(format.stored), name_of(format.texel));
  }
  if (format.texel == VoxelType::float32) steps += "makes infinities NaN, ";
  return "Between the two, a kernel " + steps.substr(0, steps.size() - 2) + ".";
}

}  // namespace

void copy_card(const CopyRecord& copy, std::string_view timing_help) {
  text(fmt::format("{} → {}", name_of(copy.source.stage), name_of(copy.destination.stage)),
       ink_of(copy.destination.stage), Font::strong);
  ImGui::SameLine();
  text("cudaMemcpy3DAsync", colour::muted);
  ImGui::SameLine();
  state_badge(copy.state);
  const TightLines tight;
  extent_field(copy.extent, copy.unit,
               copy.unit == WidthUnit::bytes ? "because no array takes part" : "because an array takes part");
  side_fields("src", copy.source);
  side_fields("dst", copy.destination);
  field("srcPos, dstPos", to_string(copy.source.position) + ", " + to_string(copy.destination.position),
        "x is in the same unit as the extent's width.");
  field("kind", copy.kind);
  if (copy.result.name.empty()) return;
  field("stream", address_text(copy.stream), "Each lane has its own non-blocking stream.");
  const std::string timing = copy.time.end_ms > 0 ? fmt::format(", {}, {}", duration_text(copy.time.ms()),
                                                                rate_text(copy.bytes, copy.time.ms()))
                                                  : "";
  field("returned", result_text(copy.result) + timing, timing_help);
}

void slab_copies(const UploadReport& report, const SlabRecord& slab) {
  constexpr std::string_view timing =
      "The time between two events around the copy, so it includes any wait behind other lanes.";
  copy_card(slab.bus, timing);
  gap(2);
  if (report.format.needs_conversion()) wrapped(conversion_text(report.format), colour::muted, Font::small);
  copy_card(slab.array, timing);
  if (report.verification.end_ms == 0) return;
  const TightLines tight;
  field("host sum", fmt::format("{:016x}", slab.host_checksum), "Taken from the pinned slab as it was read.");
  field("texture sum", fmt::format("{:016x}", slab.texture_checksum),
        "Taken through tex3D after the last slab had landed.");
}

void allocation_list(const UploadReport& report) {
  for (const AllocationRecord& allocation : report.allocations) {
    const std::string owner = allocation.lane < 0 ? "" : fmt::format(", lane {}", allocation.lane + 1);
    text(fmt::format("{}{}", name_of(allocation.stage), owner), ink_of(allocation.stage), Font::strong);
    ImGui::SameLine();
    text(fmt::format("{}, {}", allocation.call, binary_size(allocation.bytes)), colour::muted);
    const TightLines tight;
    if (allocation.stage == Stage::array) {
      extent_field(allocation.extent, allocation.unit, "because the channel format gives their size");
    } else if (allocation.stage != Stage::pinned) {
      extent_field(allocation.extent, allocation.unit, "because linear memory has no element type");
      field("got", pointer_text(allocation.pointer),
            "The lanes' slabs follow one another in this one allocation.");
    }
    const std::string timing =
        allocation.reused ? ", kept from an earlier upload" : ", " + duration_text(allocation.ms);
    field("returned", result_text(allocation.result) + (report.executed ? timing : ""),
          "At " + address_text(allocation.pointer.address));
    gap(4);
  }
}

}  // namespace pitchlight::gui

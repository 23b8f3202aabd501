#pragma once

#include "copy3d/rules/refusals.hpp"

// With the aim unknown, a call is held against what is known of its memory.
namespace copy3d::detail {

inline Finding suspected(Finding finding) {
  finding.certain = false;
  return finding;
}

constexpr bool is_element_size(std::uint64_t whole, std::uint64_t part) {
  return part != 0 && (whole == times(part, 2) || whole == times(part, 4) || whole == times(part, 8) ||
                       whole == times(part, 16));
}

// A pitch equal to the width is in the wrong unit, or else the width is. The buffer's size can tell which.
inline bool pitch_is_right(const Call& call, End end) {
  const Side& side = call.side(end);
  if (side.memory.is_array() || side.pitch.value() != call.extent.x) return false;
  if (call.x_unit() * side.xsize == side.pitch) return true;
  const std::uint64_t rows = times(call.extent.y, call.extent.z);
  return side.memory.pitch == Bytes{} && side.memory.capacity && side.pitch * rows <= *side.memory.capacity &&
         call.row() * rows > *side.memory.capacity;
}

// The width is a whole row in bytes, of the array or of the allocation on the other side.
inline bool width_looks_like_bytes(const Call& call) {
  const Bytes unit = call.x_unit(), width{call.extent.x};
  if (unit <= Bytes{1} || call.extent.x % unit.value() != 0) return false;
  bool too_wide = false, is_a_pitch = false;
  for (const End end : both_ends) {
    const Side& side = call.side(end);
    if (width == side.memory.row() || pitch_is_right(call, end)) return true;
    too_wide |= side.memory.is_array() && call.extent.x > side.memory.size.width.value();
    is_a_pitch |= !side.memory.is_array() && width == side.pitch;
  }
  return too_wide && is_a_pitch &&
         call.extent.x / unit.value() <=
             (call.src.memory.is_array() ? call.src : call.dst).memory.size.width.value();
}

// For a width that looks like bytes. The array is often allocated with the very same extent.
inline Finding width_in_bytes(const Call& call) {
  Finding finding = extent_in_bytes(call);
  const Elements array_width = (call.dst.memory.is_array() ? call.dst : call.src).memory.size.width;
  if (array_width.value() == call.extent.x) {
    finding.message += text(" The array was allocated ", array_width, " wide, which is the same mistake.");
    finding.fix += " Give the array that width too.";
  }
  return finding;
}

// An overrun, blamed on ysize if the buffer holds the copy's slices and too little else to be a taller
// volume.
inline Finding overrun_cause(const Call& call, End end) {
  Finding finding = outside_allocation(call, end);
  const Side& side = call.side(end);
  Call packed = call;
  packed.side(end).ysize = plus(side.position.y, call.extent.y);
  if (side.pitch == Bytes{} || side.ysize <= packed.side(end).ysize || overruns(packed, end)) return finding;
  const std::uint64_t slices = plus(side.position.z, call.extent.z);
  const std::uint64_t rows = side.memory.capacity->value() / side.pitch.value() / slices;
  const std::string field = fields_of(call, end).ysize;
  return {"wrong-ysize", field,
          text(field, " is ", side.ysize, ", but the ", noun(end), " has room for only ", rows,
               " rows in each of ", slices, " slices. ", finding.message),
          text("Set ", field, " to the number of rows in one slice of the buffer, probably ",
               packed.side(end).ysize, ".")};
}

// The mistakes behind a refusal. Each guess is undone in turn, and whatever CUDA still refuses is added.
inline std::vector<Finding> likely_causes(Call call) {
  std::vector<Finding> findings;
  if (width_looks_like_bytes(call)) {
    findings.push_back(width_in_bytes(call));
    call.extent.x /= call.x_unit().value();
  }
  for (const End end : both_ends) {
    if (!refusal_of(call)) break;
    Side& side = call.side(end);
    if (!side.memory.is_array() && side.pitch < call.row() && side.pitch.value() == call.extent.x) {
      const Bytes right = std::max(side.memory.pitch, call.row());
      findings.push_back(pitch_in_elements(call, end, right));
      if (side.memory.pitch == Bytes{}) {
        findings.back().fix +=
            text(" That assumes tightly packed rows: if they are padded, give the distance between them.",
                 " If rows really are ", side.pitch,
                 ", it is the array's width and extent.width that must count elements.");
      }
      side.pitch = right;
    }
    // A position is taken for bytes only if, as elements, it starts outside the row altogether.
    const Bytes unit = call.x_unit(), row = side.memory.is_array() ? side.memory.row() : side.pitch;
    if (unit > Bytes{1} && side.position.x % unit.value() == 0 && unit * side.position.x >= row &&
        Bytes{side.position.x} + call.row() <= row) {
      findings.push_back(position_in_bytes(call, end));
      side.position.x /= unit.value();
    }
  }
  const auto refusal = refusal_of(call);
  if (!refusal) return findings;
  findings.push_back(refusal->finding);
  for (const End end : both_ends) {
    if (refusal->finding == outside_allocation(call, end)) findings.back() = overrun_cause(call, end);
  }
  return findings;
}

// A host buffer whose pitch is a row of wider elements than the array's.
inline std::optional<Finding> wider_host_elements(const Call& call, End end) {
  const Side &side = call.side(end), &other = call.side(end == End::src ? End::dst : End::src);
  if (!other.memory.is_array() || side.memory.space == Space::device || side.position != Triple{})
    return std::nullopt;
  // A pitch that is a multiple of 128 could as well be padding, copied from a device allocation.
  if (call.row() != other.memory.row() || side.ysize != call.extent.y || side.pitch.value() % 128 == 0 ||
      !is_element_size(side.pitch.value(), call.row().value())) {
    return std::nullopt;
  }
  const std::string field = fields_of(call, end).pitch;
  return Finding{"element-size", field,
                 text(field, " is ", side.pitch.value(), ", which suits elements of ",
                      Bytes{side.pitch.value() / other.memory.size.width.value()}, ", but the array's take ",
                      other.memory.element_size, ". A copy moves bytes and converts nothing."),
                 "Give the array the data's channel format, or convert the data first. If the rows are only "
                 "padded, the call is right.",
                 false};
}

inline void suspect_linear_side(const Call& call, End end, std::vector<Finding>& findings) {
  const Side& side = call.side(end);
  const Memory& memory = side.memory;
  const bool steps_slices = call.extent.z > 1 || side.position.z > 0;
  const bool steps_rows = steps_slices || call.extent.y > 1 || side.position.y > 0;
  const Memory& other = call.side(end == End::src ? End::dst : End::src).memory;
  const std::string pitch = fields_of(call, end).pitch;
  if (overruns(call, end)) findings.push_back(overrun_cause(call, end));
  if (!steps_rows) return;
  if (memory.pitch != Bytes{}) {
    // A multiple of the pitch is a way to skip rows, and a multiple of the height to skip slices.
    if (side.pitch.value() % memory.pitch.value() != 0) findings.push_back(suspected(wrong_pitch(call, end)));
    if (side.pitch == memory.pitch && steps_slices && memory.size.depth > 1 &&
        side.ysize % memory.size.height != 0) {
      findings.push_back(suspected(wrong_ysize(call, end)));
    }
  } else if (other.is_array() && side.pitch.value() % other.element_size.value() != 0) {
    findings.push_back(
        {"wrong-pitch", pitch,
         text(pitch, " is ", side.pitch.value(), ", which is not a whole number of elements of ",
              other.element_size, "."),
         text("Give the real distance between rows: ", call.row().value(), " if they are tightly packed."),
         false});
  } else if (auto wider = wider_host_elements(call, end)) {
    findings.push_back(*wider);
  }
}

// For a call that CUDA accepts.
inline std::vector<Finding> suspicions(const Call& call) {
  if (call.empty()) {
    // Copying no rows is an ordinary edge case; a whole slice with no depth is not.
    if (call.extent.x == 0 || call.extent.y == 0) return {};
    return {suspected(empty_extent(call, "Give the number of slices: 1 for a single one."))};
  }
  std::vector<Finding> findings;
  if (width_looks_like_bytes(call)) findings.push_back(suspected(width_in_bytes(call)));
  for (const End end : both_ends) {
    const Side& side = call.side(end);
    // Every row of a known allocation, but only a half, a quarter... of each.
    const bool narrow =
        !call.counts_elements() && side.position == Triple{} && call.src.position.x == call.dst.position.x &&
        times(call.extent.y, call.extent.z) == times(side.memory.size.height, side.memory.size.depth) &&
        is_element_size(side.memory.row().value(), call.extent.x);
    const Side& other = call.side(end == End::src ? End::dst : End::src);
    // Unless the other side's rows are that short too, which makes it a deliberate crop.
    const Bytes other_row = other.memory.row() == Bytes{} ? other.pitch : other.memory.row();
    if (narrow && other_row == side.memory.row() && findings.empty()) {
      findings.push_back(suspected(extent_in_elements(call, side.memory.row())));
    }
  }
  for (const End end : both_ends) {
    if (!call.side(end).memory.is_array()) suspect_linear_side(call, end, findings);
  }
  return findings;
}

}  // namespace copy3d::detail

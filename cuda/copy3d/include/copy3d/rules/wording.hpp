#pragma once

#include "copy3d/finding.hpp"
#include "copy3d/model.hpp"
#include "copy3d/text.hpp"

// The findings that more than one kind of rule arrives at.
namespace copy3d::detail {

inline std::string noun(End end) {
  return end == End::src ? "source" : "destination";
}
inline std::string prefix(End end) {
  return end == End::src ? "src" : "dst";
}

// The names of a call's fields in the API that it was made through.
struct Fields {
  std::string width, height, depth, pitch, ysize, x, y, z;
};

inline Fields fields_of(const Call& call, End end = End::src) {
  const std::string side = prefix(end);
  if (call.api == Api::driver) {
    return {"WidthInBytes",  "Height",          "Depth",    side + "Pitch",
            side + "Height", side + "XInBytes", side + "Y", side + "Z"};
  }
  return {"extent.width",     "extent.height", "extent.depth", side + "Ptr.pitch",
          side + "Ptr.ysize", side + "Pos.x",  side + "Pos.y", side + "Pos.z"};
}

inline std::string set_to(const std::string& field, std::uint64_t value) {
  return text("Set ", field, " to ", value, ".");
}

inline Finding extent_in_bytes(const Call& call) {
  const std::uint64_t width = call.extent.x / call.x_unit().value();
  return {"extent-in-bytes", "extent.width",
          text("extent.width is ", call.extent.x,
               ", the row's size in bytes. When an array takes part the extent "
               "counts elements, so this asks for ",
               Elements{call.extent.x}, " of ", call.x_unit(), " where ", width, " were meant."),
          set_to("extent.width", width)};
}

inline Finding extent_in_elements(const Call& call, Bytes row) {
  const std::string field = fields_of(call).width;
  return {"extent-in-elements", field,
          text(field, " is ", call.extent.x, ", the row's length in elements. ",
               call.api == Api::driver ? "Here" : "When no array takes part",
               " the extent counts bytes, so only ", call.extent.x, " of each row's ", row, " are copied."),
          set_to(field, row.value())};
}

inline Finding empty_extent(const Call& call, const std::string& fix) {
  const Fields names = fields_of(call);
  const std::string& field = call.extent.x == 0   ? names.width
                             : call.extent.y == 0 ? names.height
                                                  : names.depth;
  return {"empty-extent", field, text(field, " is 0, so CUDA copies nothing and reports success."), fix};
}

inline Finding pitch_in_elements(const Call& call, End end, Bytes right) {
  const std::string field = fields_of(call, end).pitch;
  return {
      "pitch-in-elements", field,
      text(field, " is ", call.side(end).pitch.value(), ", a count of elements. A pitch is always in bytes."),
      set_to(field, right.value())};
}

// For a side whose real pitch is known.
inline Finding wrong_pitch(const Call& call, End end) {
  const Side& side = call.side(end);
  const std::string field = fields_of(call, end).pitch;
  const bool tight = side.pitch == side.memory.row();
  return {
      tight ? "tight-pitch" : "wrong-pitch", field,
      text(field, " is ", side.pitch.value(), tight ? ", the size of a row without its padding" : "",
           ", but the ", noun(end), "'s rows are ", side.memory.pitch, " apart.",
           side.pitch < call.row() ? "" : " That pitch puts every row after the first in the wrong place."),
      text("Set ", field, " to ", side.memory.pitch.value(),
           tight ? ", the pitch that the allocation returned." : ".")};
}

// For a side whose real number of rows is known.
inline Finding wrong_ysize(const Call& call, End end) {
  const Side& side = call.side(end);
  const std::string field = fields_of(call, end).ysize;
  return {
      "wrong-ysize", field,
      text(field, " is ", side.ysize, ", but a slice of the ", noun(end), " has ", side.memory.size.height,
           " rows. CUDA finds each slice at pitch times that many rows from the last."),
      set_to(field, side.memory.size.height)};
}

inline Finding position_in_bytes(const Call& call, End end) {
  const std::string field = fields_of(call, end).x;
  const std::uint64_t x = call.side(end).position.x;
  return {"position-in-bytes", field,
          text(field, " is ", x,
               ", an offset in bytes. When an array takes part, x counts elements on both sides, "
               "the pointer's too."),
          set_to(field, x / call.x_unit().value())};
}

inline Finding position_in_elements(const Call& call, End end, Bytes element_size) {
  const std::string field = fields_of(call, end).x;
  const std::uint64_t x = call.side(end).position.x;
  return {"position-in-elements", field,
          text(field, " is ", x, ", a count of elements. In this call x counts bytes."),
          set_to(field, (element_size * x).value())};
}

inline Finding outside_allocation(const Call& call, End end) {
  const Memory& memory = call.side(end).memory;
  return {
      "outside-allocation", prefix(end) + "Ptr",
      text("The copy ", end == End::src ? "reads" : "writes", " up to ", reach_of(call, end), " from the ",
           noun(end), " pointer, where only ", memory.capacity.value_or(Bytes{}), " are allocated.",
           memory.space == Space::pageable ? " CUDA cannot check pageable memory, so the program may crash."
                                           : ""),
      text("Allocate pitch x rows x slices for the ", noun(end), ", or reduce the extent or the position.")};
}

}  // namespace copy3d::detail

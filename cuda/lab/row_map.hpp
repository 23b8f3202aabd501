#pragma once

#include "cuda/lab/catalogue.hpp"

namespace pitchlight::lab {

// Bytes that lie together in one row of a buffer, and come from one row of the copy's source.
struct RowPiece {
  std::uint64_t row = 0, x = 0, size = 0;   // `row` counts on through the slices. The others are bytes.
  std::optional<std::uint64_t> source_row;  // Empty for the source's padding.
  std::uint64_t source_x = 0;

  bool operator==(const RowPiece&) const = default;
};

// A few rows of one buffer.
struct RowWindow {
  copy3d::Memory memory;
  std::uint64_t first = 0, count = 0;
  std::vector<RowPiece> pieces;
};

// Where one copy of a case was meant to put its source's rows, and where the CPU model says that it does.
struct RowMap {
  RowWindow source, meant, went;
  bool refused = false;
};

// Of the first copy that differs from its right form, around the first row that goes astray. If none differs,
// of the start of the first copy.
RowMap map_rows(const Case& which);

}  // namespace pitchlight::lab

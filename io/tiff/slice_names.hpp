#pragma once

#include <string>
#include <vector>

#include "io/folder.hpp"

namespace pitchlight::io {

// Files whose names differ only in the number of the slice.
struct NumberedFiles {
  std::string pattern;  // "scan_zN_ch01"
  Paths files;
  std::vector<std::uint64_t> numbers;  // Empty for files that are only in alphabetical order.
};

// `files` are in natural order, which is kept.
std::vector<NumberedFiles> group_by_name(const Paths& files);

// Throws InputError where the numbers skip or repeat.
void check_no_gap(const NumberedFiles& group);

}  // namespace pitchlight::io

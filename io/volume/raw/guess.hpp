#pragma once

#include <vector>

#include "io/volume/data/bytes.hpp"
#include "io/volume/open_options.hpp"
#include "render/base/progress.hpp"

namespace pitchlight::io {

struct LayoutGuess {
  RawOptions layout;  // Size, type, byte order, offset and channels are all set, and fit the file exactly.
  double confidence = 0;  // An estimate of the chance that it is right. Those of one file sum to less than 1.
};

// The likeliest layouts of a headerless file, best first, from a sample of its bytes whose size does not grow
// with the file's. Empty where the bytes show no rows, as for noise or a constant.
std::vector<LayoutGuess> guess_layouts(const Bytes& bytes, const Progress& progress = {});

// For a caller that knows more of the bytes. `evidence` is a StrideFinder's, for widths or for heights.
std::vector<std::uint64_t> likely_lengths(const std::vector<double>& evidence);

}  // namespace pitchlight::io

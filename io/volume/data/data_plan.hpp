#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/volume/data/even_grid.hpp"
#include "io/volume/data/packed_values.hpp"
#include "io/volume/data/stored_volume.hpp"
#include "render/base/progress.hpp"

namespace pitchlight::io {

enum class Encoding { raw, deflate, bzip2, text, hex };

struct Extent {
  std::uint64_t offset = 0, bytes = 0;
};

// How to get at the voxels that a header describes.
struct DataPlan {
  std::vector<std::filesystem::path> files;  // Each holds an equal share.
  Encoding encoding = Encoding::raw;
  // In each file, in this order: go to `start`, pass lines, begin decoding, pass `byte_skip`.
  std::uint64_t start = 0, line_skip = 0, byte_skip = 0;
  bool at_end = false;       // The voxels are the last bytes, whatever comes before.
  bool fills_files = false;  // So that a row or more left over shows that the header is wrong.
  // Where one file holds other things too, the parts of it that each hold an equal share. They replace the
  // skips, and count decoded bytes in a compressed file.
  std::vector<Extent> arrays;
  std::optional<Packing> packing;  // Of binary voxels that are smaller than a byte.
  bool fractions = false;          // Text from 0 to 1 stands for the bytes 0 to 255.
};

// A file's description of its volume. Making one is cheap and touches no voxels.
struct Header {
  StoredVolume volume;         // With no bytes yet.
  std::string axes = "cxyzt";  // As for StoredVolume::set_packed.
  DataPlan data;
  GridTaps taps;  // Where the stored planes are uneven: how to resample them.
};

// Checks the data against the header and then opens it or, unless it is raw, decodes it.
StoredVolume attach_data(Header header, const std::filesystem::path& header_path, const Progress& progress);

}  // namespace pitchlight::io

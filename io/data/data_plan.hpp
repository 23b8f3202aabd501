#pragma once

#include "io/data/stored_volume.hpp"
#include "render/progress.hpp"

namespace pitchlight::io {

enum class Encoding { raw, deflate, bzip2, text, hex };

// How to get at the voxels that a header describes.
struct DataPlan {
  std::vector<std::filesystem::path> files;  // Each holds an equal share.
  Encoding encoding = Encoding::raw;
  // In each file, in this order: go to `start`, pass lines, begin decoding, pass `byte_skip`.
  std::uint64_t start = 0, line_skip = 0, byte_skip = 0;
  bool at_end = false;       // The voxels are the last bytes, whatever comes before.
  bool fills_files = false;  // So that a row or more left over shows that the header is wrong.
};

// A file's description of its volume. Making one is cheap and touches no voxels.
struct Header {
  StoredVolume volume;         // With no bytes yet.
  std::string axes = "cxyzt";  // As for StoredVolume::set_packed.
  DataPlan data;
};

// Checks the data against the header and then opens it or, unless it is raw, decodes it.
StoredVolume attach_data(Header header, const std::filesystem::path& header_path, const Progress& progress);

}  // namespace pitchlight::io

#pragma once

#include <string>

#include "io/volume/data/decompress.hpp"
#include "io/volume/data/stored_volume.hpp"
#include "io/volume/open_options.hpp"
#include "render/base/progress.hpp"

namespace pitchlight::io {

// Voxels can begin with any signature, so the name must say so too.
std::optional<Compression> compression_of_raw(const File& file);

// The file or, where it is a .gz or a .bz2, what that holds. Refuses an empty one.
std::shared_ptr<const Bytes> raw_bytes(const std::filesystem::path& path, const Progress& progress = {});

// The strides of `layout`, which has a size and a type, whatever the length of the file.
StoredVolume lay_out_raw(const std::filesystem::path& path, const RawOptions& layout);

// Lays `given`, and what the name adds to it, over `found` bytes, which the caller then attaches. Throws
// NeedsLayout unless they fit exactly.
StoredVolume describe_raw(const std::filesystem::path& path, std::uint64_t found, const RawOptions& given);

// "--size 61x50x40 --type uint16 --endian big", leaving out defaults.
std::string as_flags(const RawOptions& layout);

}  // namespace pitchlight::io

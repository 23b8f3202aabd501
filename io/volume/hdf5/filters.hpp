#pragma once

#include <cstddef>
#include <span>

#include "io/volume/hdf5/objects.hpp"

namespace pitchlight::io::hdf5 {

enum class Unfiltered { whole, corrupt, wrong_checksum };

// Undoes `filters`, the last one first, to fill `out` exactly. They are among own_filters.
Unfiltered undo_filters(std::span<const Filter> filters, std::span<const std::byte> stored,
                        std::span<std::byte> out);

}  // namespace pitchlight::io::hdf5

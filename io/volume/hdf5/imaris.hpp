#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string_view>

#include "io/volume/data/stored_volume.hpp"
#include "io/volume/hdf5/container.hpp"

namespace pitchlight::io::hdf5 {

// Empty for a file that is not laid out as Imaris 5.5 and later do it. `series` counts its images from 1.
std::optional<StoredVolume> open_imaris(const std::shared_ptr<const Container>& file, const Object& root,
                                        std::string_view series, const std::stop_token& stop);

}  // namespace pitchlight::io::hdf5

#pragma once

#include "render/volume/volume_source.hpp"

namespace pitchlight {

// One channel of floats: the length of the vector that a source's channels make. It is worked out as it is
// read. Throws InputError for a source of one channel.
SharedSource magnitude_of(SharedSource vectors);

}  // namespace pitchlight

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "render/volume/volume_source.hpp"

namespace pitchlight {

// Stands for a volume in a picture that must name no file.
struct Fingerprint {
  std::string hash;         // From hash_of_voxels.
  std::uint64_t frame = 0;  // The time step that was hashed.
  std::uint64_t copy = 0;   // Which of the index's places with this hash the picture was drawn from.
  // These spare a search from opening every file that it meets.
  std::uint64_t file_bytes = 0;  // 0 for a folder or a pattern.
  bool many_files = false;
  bool chosen_series = false;

  bool operator==(const Fingerprint&) const = default;
};

// Of one time step's shape, type and stored voxels: all of them up to 32 MiB, and above that about as many
// from all through the volume, or a few chunks of a store. Pictures store the result, so it must never change
// for the same data.
std::string hash_of_voxels(const VolumeSource& source, std::uint64_t frame);

std::string hash_of_text(std::string_view text);

// Whether `text` has the form of these hashes: 32 hexadecimal digits.
bool is_hash(std::string_view text);

}  // namespace pitchlight

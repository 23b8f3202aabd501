#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace pitchlight::io::zarr {

// One step from the bytes of a chunk's values to those in its file.
struct Codec {
  enum class Kind { blosc, zstd, gzip, zlib, bzip2, lz4, crc32c, shuffle, delta };

  Kind kind = Kind::blosc;
  std::uint64_t value_bytes = 1;            // For shuffle and delta.
  std::endian order = std::endian::little;  // For delta.
};

using Codecs = std::vector<Codec>;  // In the order in which they were applied.

inline constexpr std::uint64_t checksum_bytes = 4;

// Memory that is used again for one chunk after another. It is not initialised.
class Workspace {
 public:
  std::span<std::byte> room(std::uint64_t bytes);
  void trim();  // Lets go of more than is worth keeping.

 private:
  std::unique_ptr<std::byte[]> memory_;  // NOLINT(*-avoid-c-arrays): a vector would clear it.
  std::uint64_t bytes_ = 0;
};

// More than any encoder makes of `decoded_bytes`.
std::uint64_t most_encoded_bytes(std::uint64_t decoded_bytes);

// Undoes the codecs, which must give exactly `out`. With no codecs, `encoded` may be `out` itself. Throws an
// InputError with a cause that follows "The chunk ", and allocates nothing by what the bytes claim.
void decode(const Codecs& codecs, std::span<const std::byte> encoded, std::span<std::byte> out);

}  // namespace pitchlight::io::zarr

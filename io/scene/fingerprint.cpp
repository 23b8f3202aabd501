#include "io/scene/fingerprint.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "io/base/text.hpp"

namespace pitchlight {
namespace {

std::string digits_of(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

// The middle of one of `parts` equal shares of `count`.
std::uint64_t middle_of(std::uint64_t part, std::uint64_t parts, std::uint64_t count) {
  return checked_product(2 * part + 1, count) / (2 * parts);
}

// Bands of rows would meet most of a large store's chunks. This takes a few from along the diagonal of its
// finest level, and of its coarsest, in which little of a sparse volume is blank.
void hash_some_chunks(const VolumeSource& source, std::uint64_t frame, XXH3_state_t* state) {
  constexpr std::uint64_t most_bytes = 8 << 20, most_chunks = 16;
  const std::vector<Level> levels = source.levels();
  for (const VolumeSource* level : {&source, levels.empty() ? nullptr : levels.back().source.get()}) {
    if (level == nullptr) continue;
    const VolumeInfo& info = level->info();
    const Size3 size = info.size, chunk = level->chunk_size();
    const std::uint64_t count =
        std::clamp<std::uint64_t>(most_bytes / (chunk.voxels() * bytes_of(info.type)), 1, most_chunks);
    std::vector<std::byte> voxels;
    for (std::uint64_t k = 0; k < count; ++k) {
      const auto span_in = [&](std::uint64_t whole, std::uint64_t side) {
        constexpr std::uint64_t longest = 128;
        const std::uint64_t start = middle_of(k, count, whole) / side * side,
                            length = std::min(side, whole - start);
        return std::pair(start + (length - std::min(length, longest)) / 2, std::min(length, longest));
      };
      const auto x = span_in(size.x, chunk.x), y = span_in(size.y, chunk.y), z = span_in(size.z, chunk.z);
      const Region box{{x.first, y.first, z.first}, {x.second, y.second, z.second}};
      voxels.resize(box.size.voxels() * bytes_of(info.type));
      level->read(box, {middle_of(k, count, info.channels), frame}, voxels);
      XXH3_128bits_update(state, voxels.data(), voxels.size());
    }
  }
}

}  // namespace

std::string hash_of_voxels(const VolumeSource& source, std::uint64_t frame) {
  constexpr std::uint64_t most_bytes = 32 << 20, most_hashed_channels = 8, least_slices = 32;
  const VolumeInfo& info = source.info();
  check_selection(info, {0, frame});
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_128bits_reset(state.get());
  const std::string shape = fmt::format("{} {} {}", to_string(info.size), name_of(info.type), info.channels);
  XXH3_128bits_update(state.get(), shape.data(), shape.size());
  // Older pictures hold the hashes of the other formats, however those are read now.
  if (io::is_one_of(info.format, "zarr ome-zarr hdf5 imaris") && source.chunk_size().voxels() > 1 &&
      info.stored_bytes() > most_bytes / info.channels) {
    hash_some_chunks(source, frame, state.get());
    return digits_of(XXH3_128bits_digest(state.get()));
  }

  // Whole slices, or one band of rows from each, so that a disk seeks little.
  const std::uint64_t channels = std::min(info.channels, most_hashed_channels);
  const std::uint64_t row_bytes = checked_product(info.size.x, bytes_of(info.type));
  const std::uint64_t affordable_rows = most_bytes / channels / row_bytes;
  const std::uint64_t slices = std::min(info.size.z, std::max(affordable_rows / info.size.y, least_slices));
  const std::uint64_t rows = std::clamp<std::uint64_t>(affordable_rows / slices, 1, info.size.y);
  std::vector<std::byte> band(rows * row_bytes);
  for (std::uint64_t k = 0; k < slices; ++k) {
    const Index3 origin{0, middle_of(k, slices, info.size.y - rows), middle_of(k, slices, info.size.z)};
    for (std::uint64_t c = 0; c < channels; ++c) {
      source.read({origin, {info.size.x, rows, 1}}, {middle_of(c, channels, info.channels), frame}, band);
      XXH3_128bits_update(state.get(), band.data(), band.size());
    }
  }
  return digits_of(XXH3_128bits_digest(state.get()));
}

std::string hash_of_text(std::string_view text) {
  return digits_of(XXH3_128bits(text.data(), text.size()));
}

bool is_hash(std::string_view text) {
  return text.size() == 32 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace pitchlight

#include "io/volume/zarr/array.hpp"

#include <fmt/format.h>

#include <utility>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/byte_order.hpp"
#include "render/base/quantities.hpp"
#include "render/volume/chunked_source.hpp"

namespace pitchlight::io::zarr {
namespace {

constexpr std::uint64_t entry_bytes = 16;

std::uint64_t index_bytes(const Sharding& sharding) {
  return product_of(sharding.parts) * entry_bytes;
}

std::uint64_t stored_index_bytes(const Sharding& sharding) {
  return index_bytes(sharding) + sharding.index_codecs.size() * checksum_bytes;
}

// Empty for a part that is absent. `origin` is any voxel of the part, counted in the whole array.
std::optional<Piece> entry_of(const std::byte* index, const Sharding& sharding, const Extents& origin) {
  std::uint64_t number = 0;
  for (const std::size_t axis : sharding.order)
    number = number * sharding.parts[axis] + origin[axis] / sharding.part_shape[axis] % sharding.parts[axis];
  const std::string_view entry(reinterpret_cast<const char*>(index) + number * entry_bytes, entry_bytes);
  const Piece piece{Piece::Kind::range, number_at<std::uint64_t>(entry, 0, sharding.index_order),
                    number_at<std::uint64_t>(entry, 8, sharding.index_order)};
  if (piece.offset == UINT64_MAX && piece.length == UINT64_MAX) return std::nullopt;
  return piece;
}

}  // namespace

Array::Array(std::shared_ptr<const Store> store, std::string key, ArrayMetadata metadata)
    : store_(std::move(store)),
      key_(std::move(key)),
      metadata_(std::move(metadata)),
      chunk_bytes_(product_of(metadata_.chunk_shape()) * metadata_.type.bytes),
      id_(ChunkCache::new_source()) {
  constexpr std::uint64_t surely_fits = 32 << 20;
  if (chunk_bytes_ > surely_fits) require_memory(2 * chunk_bytes_, store_->place_of(key_));
}

Array::~Array() {
  if (!metadata_.shards.empty()) ChunkCache::shared().forget(id_);
}

Extents Array::origin_of(const Extents& chunk) const {
  Extents origin = chunk;
  for (std::size_t axis = 0; axis < origin.size(); ++axis) origin[axis] *= metadata_.chunk_shape()[axis];
  return origin;
}

std::string Array::key_of(const Extents& origin) const {
  std::string name = metadata_.key_prefix;
  for (std::size_t axis = 0; axis < origin.size(); ++axis) {
    if (axis > 0) name += metadata_.key_separator;
    name += std::to_string(origin[axis] / metadata_.file_shape[axis]);
  }
  return key_in(key_, name);
}

// With no voxels where the shard is absent.
DecodedChunk Array::read_index(const Location& shard, const Sharding& sharding,
                               const std::stop_token& stop) const {
  Piece piece{sharding.index_at_end ? Piece::Kind::tail : Piece::Kind::range, 0,
              stored_index_bytes(sharding)};
  if (shard.piece.is_partial()) {  // It lies within another shard.
    if (shard.piece.length < piece.length)
      refuse(store_->place_of(shard.key), "The shard holds a smaller one that is too short for its index.");
    piece = {Piece::Kind::range,
             shard.piece.offset + (sharding.index_at_end ? shard.piece.length - piece.length : 0),
             piece.length};
  }
  Workspace workspace;
  const auto stored =
      store_->read(shard.key, piece, [&](std::uint64_t bytes) { return workspace.room(bytes); }, stop);
  if (!stored) return {};
  DecodedChunk index{ChunkCache::shared().buffer(index_bytes(sharding))};
  try {
    decode(sharding.index_codecs, *stored, {index.voxels.get(), index_bytes(sharding)});
  } catch (const InputError& error) {
    refuse(store_->place_of(shard.key), fmt::format("The shard's index {}", error.what()));
  }
  return index;
}

std::optional<Array::Location> Array::locate(const Extents& chunk, const std::stop_token& stop) const {
  const Extents origin = origin_of(chunk);
  const std::uint64_t most_bytes = most_encoded_bytes(chunk_bytes_);
  Location location{key_of(origin), {Piece::Kind::whole, 0, most_bytes}};
  for (std::size_t depth = 0; depth < metadata_.shards.size(); ++depth) {
    const Sharding& sharding = metadata_.shards[depth];
    std::uint64_t shard = 0;
    for (std::size_t axis = 0; axis < origin.size(); ++axis) {
      const std::uint64_t side = sharding.parts[axis] * sharding.part_shape[axis];
      shard = shard * divide_up(metadata_.shape[axis], side) + origin[axis] / side;
    }
    const DecodedChunk index = ChunkCache::shared().get(
        {id_, {shard, depth, 0}}, index_bytes(sharding), [&] { return read_index(location, sharding, stop); },
        stop);
    const auto entry = index.voxels ? entry_of(index.voxels.get(), sharding, origin) : std::nullopt;
    if (!entry) return std::nullopt;
    const std::uint64_t room = depth == 0 ? max_stored_bytes : location.piece.length;
    if (entry->length == 0 || entry->length > room || entry->offset > room - entry->length ||
        (depth + 1 == metadata_.shards.size() && entry->length > most_bytes)) {
      refuse(store_->place_of(location.key),
             fmt::format("The shard's index is wrong: it gives chunk ({}) {} bytes after the first {}.",
                         fmt::join(chunk, ", "), entry->length, entry->offset));
    }
    location.piece = {Piece::Kind::range, location.piece.offset + entry->offset, entry->length};
  }
  return location;
}

bool Array::is_known_absent(const Extents& chunk, const std::stop_token& stop) const {
  if (!metadata_.shards.empty()) return !locate(chunk, stop);
  return store_->is_known_absent(key_of(origin_of(chunk)));
}

void Array::read(const Extents& chunk, std::span<std::byte> out, const std::stop_token& stop) const {
  thread_local Workspace workspace;
  const auto room = [&](std::uint64_t bytes) {
    return metadata_.codecs.empty() && bytes == out.size() ? out : workspace.room(bytes);
  };
  const std::optional<Location> location = locate(chunk, stop);
  if (!location) return fill_voxels(out, metadata_.fill, metadata_.type.bytes);
  std::optional<std::span<std::byte>> encoded;
  try {
    encoded = store_->read(location->key, location->piece, room, stop);
    if (!encoded && location->piece.is_partial())
      refuse(store_->place_of(location->key), "The shard has gone since its index was read.");
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} So chunk ({}) is missing.", error.what(), fmt::join(chunk, ", ")));
  }
  if (!encoded) return fill_voxels(out, metadata_.fill, metadata_.type.bytes);
  try {
    decode(metadata_.codecs, *encoded, out);
  } catch (const InputError& error) {
    refuse(store_->place_of(location->key),
           fmt::format("Chunk ({}) {}", fmt::join(chunk, ", "), error.what()));
  }
  workspace.trim();
}

std::vector<std::filesystem::path> Array::some_files() const {
  std::vector<std::filesystem::path> files;
  for (const std::uint64_t halves : {0U, 1U, 2U}) {
    Extents voxel = metadata_.shape;
    for (std::uint64_t& index : voxel) index = (index - 1) * halves / 2;
    files.push_back(store_->place_of(key_of(voxel)));
  }
  return files;
}

}  // namespace pitchlight::io::zarr

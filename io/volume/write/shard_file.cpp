#include "io/volume/write/shard_file.hpp"

#include <blosc.h>
#include <isa-l/crc.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "io/base/text.hpp"
#include "io/base/work_folder.hpp"
#include "io/volume/data/bytes.hpp"
#include "io/volume/zarr/codecs.hpp"
#include "render/base/errors.hpp"
#include "render/volume/boxes.hpp"

namespace pitchlight::io {
namespace {

static_assert(std::endian::native == std::endian::little, "Numbers are written as they lie in memory.");

constexpr int zstd_level = 1;
constexpr std::uint64_t absent = UINT64_MAX;

void append_checksum(std::string& bytes) {
  const std::uint32_t checksum = ~crc32_iscsi(reinterpret_cast<unsigned char*>(bytes.data()),
                                              static_cast<int>(bytes.size()), UINT32_MAX);
  bytes.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
}

std::string encode(std::span<const std::byte> voxels, VoxelType type) {
  if (voxels.front() == std::byte{} && is_uniform(voxels, 1)) return {};
  std::string bytes(voxels.size() + BLOSC_MAX_OVERHEAD, '\0');
  const int size = blosc_compress_ctx(zstd_level, BLOSC_SHUFFLE, bytes_of(type), voxels.size(), voxels.data(),
                                      bytes.data(), bytes.size(), BLOSC_ZSTD_COMPNAME, 0, 1);
  if (size <= 0) throw Error("The installed Blosc library cannot compress with zstd.");
  bytes.resize(size);
  append_checksum(bytes);
  return bytes;
}

std::uint64_t index_numbers(const ZarrLevel& level) {
  return 2 * cells_across(level.shard, level.chunk).voxels();
}

std::filesystem::path with_its_folder(const std::filesystem::path& file) {
  create_folder(file.parent_path());
  return file;
}

// False for a chunk of zeros.
bool read_chunk(const ZarrLevel& level, Index3 voxel, Selection selection, std::span<std::byte> out) {
  using Kind = zarr::Codec::Kind;
  const File file(level.path_of({{voxel, {}}, selection}));
  const std::uint64_t index_bytes = index_numbers(level) * sizeof absent + zarr::checksum_bytes;
  try {
    if (file.size() < index_bytes) throw InputError("It has no index.");
    std::array<std::uint64_t, 2> entry{};
    file.read(file.size() - index_bytes + level.place_in_shard(voxel) * sizeof entry,
              std::as_writable_bytes(std::span(entry)));
    if (entry == std::array{absent, absent}) return false;
    const std::string bytes = file.text(entry[0], std::min(entry[1], zarr::most_encoded_bytes(out.size())));
    zarr::decode({{Kind::blosc}, {Kind::crc32c}}, std::as_bytes(std::span(bytes)), out);
    return true;
  } catch (const InputError&) {
    refuse(file.path(),
           "This shard was damaged after it was written. Delete it, and run the same command again.");
  }
}

}  // namespace

json::Value describe_codecs(const json::Value& chunk_shape, VoxelType type) {
  using json::Value;
  const Value bytes{{"name", "bytes"}, {"configuration", {{"endian", "little"}}}},
      checksum{{"name", "crc32c"}};
  const Value blosc{{"name", "blosc"},
                    {"configuration",
                     {{"cname", "zstd"},
                      {"clevel", zstd_level},
                      {"shuffle", "shuffle"},
                      {"typesize", bytes_of(type)},
                      {"blocksize", 0}}}};
  const Value sharding{{"name", "sharding_indexed"},
                       {"configuration",
                        {{"chunk_shape", chunk_shape},
                         {"codecs", Value::array({bytes, blosc, checksum})},
                         {"index_codecs", Value::array({bytes, checksum})},
                         {"index_location", "end"}}}};
  return Value::array({sharding});
}

std::vector<EncodedChunk> encode_chunks(const ZarrLevel& level, const VoxelBox& box) {
  const std::vector<Region> regions = cut_into_cells(box.region, level.chunk);
  std::vector<EncodedChunk> chunks(regions.size());
  tbb::parallel_for(std::size_t{0}, regions.size(), [&](std::size_t i) {
    std::vector<std::byte> voxels(level.chunk.voxels() * bytes_of(level.info.type));
    copy_common_part(box.voxels, box.region, voxels, {regions[i].origin, level.chunk});
    chunks[i] = {regions[i].origin, encode(voxels, level.info.type)};
  });
  return chunks;
}

ShardFile::ShardFile(const ZarrLevel& level, const Shard& shard)
    : level_(level), file_(with_its_folder(level.path_of(shard))), index_(index_numbers(level), absent) {}

void ShardFile::append(const EncodedChunk& chunk) {
  if (chunk.bytes.empty()) return;
  const std::uint64_t place = level_.place_in_shard(chunk.origin);
  index_.at(2 * place) = size_;
  index_.at(2 * place + 1) = chunk.bytes.size();
  file_.append(chunk.bytes);
  size_ += chunk.bytes.size();
}

void ShardFile::commit() {
  std::string index(reinterpret_cast<const char*>(index_.data()), index_.size() * sizeof absent);
  append_checksum(index);
  file_.append(index);
  file_.commit();
}

VoxelBox read_back(const ZarrLevel& level, const Region& region, Selection selection) {
  const std::uint64_t voxel_bytes = bytes_of(level.info.type);
  VoxelBox box{region, std::vector<std::byte>(region.size.voxels() * voxel_bytes)};
  std::vector<std::byte> voxels(level.chunk.voxels() * voxel_bytes);
  for (const Region& part : cut_into_cells(region, level.chunk)) {
    const Index3 corner = cell_around(part.origin, level.chunk, level.info.size).origin;
    if (read_chunk(level, corner, selection, voxels))
      copy_common_part(voxels, {corner, level.chunk}, box.voxels, region);
  }
  return box;
}

}  // namespace pitchlight::io

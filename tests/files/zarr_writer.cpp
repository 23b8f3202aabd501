#include "tests/files/zarr_writer.hpp"

#include <blosc.h>
#include <fmt/format.h>
#include <zstd.h>

#include <functional>
#include <numeric>
#include <utility>

#include "tests/files/phantom.hpp"

namespace pitchlight::testing {
namespace {

using Shape = ZarrArray::Shape;

// The corners of the cells that cover a box. The last of `order` runs fastest.
std::vector<Shape> corners(const Shape& origin, const Shape& size, const Shape& cell, Shape order = {}) {
  if (order.empty()) {
    order.resize(size.size());
    std::iota(order.begin(), order.end(), 0);
  }
  std::vector<Shape> all{origin};
  for (const std::uint64_t axis : order) {
    for (Shape place : std::exchange(all, {})) {
      for (; place[axis] < origin[axis] + size[axis]; place[axis] += cell[axis]) all.push_back(place);
    }
  }
  return all;
}

std::string with_checksum(const std::string& data) {
  std::uint32_t sum = UINT32_MAX;
  for (const char letter : data) {
    sum ^= static_cast<unsigned char>(letter);
    for (int bit = 0; bit < 8; ++bit) sum = sum >> 1 ^ (sum % 2 == 1 ? 0x82f63b78 : 0);
  }
  return data + bytes(~sum);
}

std::string encoded(const std::string& data, const std::string& codec) {
  if (codec == "crc32c") return with_checksum(data);
  if (codec == "bz2") return bzipped(data);
  if (codec == "gzip" || codec == "zlib")
    return deflated(data, codec == "gzip" ? Wrapper::gzip : Wrapper::zlib);
  std::string out(2 * data.size() + 100, '\0');
  out.resize(codec == "zstd" ? ZSTD_compress(out.data(), out.size(), data.data(), data.size(), 1)
                             : blosc_compress_ctx(5, BLOSC_SHUFFLE, 2, data.size(), data.data(), out.data(),
                                                  out.size(), "lz4", 0, 1));
  return out;
}

std::string chunk_at(const ZarrArray& array, const Shape& origin) {
  std::string data;
  for (const Shape& voxel : corners(origin, array.chunk, Shape(origin.size(), 1), array.order)) {
    std::uint64_t index = 0;
    for (std::size_t axis = 0; axis < voxel.size(); ++axis) index = index * array.shape[axis] + voxel[axis];
    data += bytes(static_cast<std::uint16_t>(index + 1), array.endian);
  }
  for (const std::string& codec : array.codecs) data = encoded(data, codec);
  return data;
}

std::string shard_at(const ZarrArray& array, const Shape& origin) {
  const std::vector<Shape> places = corners(origin, array.shard, array.chunk);
  const std::uint64_t start = array.index_at_start ? 16 * places.size() + (array.index_checksum ? 4 : 0) : 0;
  std::string index, data;
  for (const Shape& place : places) {
    const bool inside = std::ranges::equal(place, array.shape, std::less());
    const std::string chunk = inside ? chunk_at(array, place) : "";
    index += inside ? bytes(start + data.size()) + bytes(chunk.size()) : std::string(16, '\xff');
    data += chunk;
  }
  if (array.index_checksum) index = with_checksum(index);
  return array.index_at_start ? index + data : data + index;
}

std::string listed(const Shape& numbers) {
  return fmt::format("[{}]", fmt::join(numbers, ", "));
}

}  // namespace

std::string ZarrArray::metadata() const {
  const bool big = endian == std::endian::big;
  const std::string start =
      fmt::format(R"({{{}"zarr_format": {}, "shape": {}, "fill_value": 7, )", more, version, listed(shape));
  if (version == 2) {
    return start + fmt::format(R"("chunks": {}, "dtype": "{}u2", "order": "{}", "compressor": {}}})",
                               listed(chunk), big ? '>' : '<', order.empty() ? 'C' : 'F',
                               codecs.empty() ? "null" : R"({"id": ")" + codecs.front() + "\"}");
  }
  const auto named = [](const std::string& name, const std::string& settings = "") {
    return fmt::format(R"({{"name": "{}", "configuration": {{{}}}}})", name, settings);
  };
  std::string list = order.empty() ? "" : named("transpose", R"("order": )" + listed(order)) + ", ";
  list += named("bytes", big ? R"("endian": "big")" : R"("endian": "little")");
  for (const std::string& codec : codecs) list += ", " + named(codec);
  if (!shard.empty()) {
    list = named(
        "sharding_indexed",
        fmt::format(R"("chunk_shape": {}, "codecs": [{}], "index_codecs": [{}{}], "index_location": "{}")",
                    listed(chunk), list, named("bytes"), index_checksum ? ", " + named("crc32c") : "",
                    index_at_start ? "start" : "end"));
  }
  return start + fmt::format(R"("node_type": "array", "data_type": "uint16", "chunk_grid": {}, )"
                             R"("chunk_key_encoding": {}, "codecs": [{}]}})",
                             named("regular", R"("chunk_shape": )" + listed(shard.empty() ? chunk : shard)),
                             named("default"), list);
}

StoreFiles ZarrArray::files(const std::string& prefix) const {
  StoreFiles files{{prefix + (version == 3 ? "zarr.json" : ".zarray"), metadata()}};
  const Shape& cell = shard.empty() ? chunk : shard;
  for (const Shape& origin : corners(Shape(shape.size()), shape, cell)) {
    Shape place = origin;
    std::ranges::transform(origin, cell, place.begin(), std::divides());
    const std::string key =
        fmt::format("{}{}", version == 3 ? "c/" : "", fmt::join(place, version == 3 ? "/" : "."));
    files[prefix + key] = shard.empty() ? chunk_at(*this, origin) : shard_at(*this, origin);
  }
  return files;
}

std::string zarr_group(const std::string& attributes) {
  return R"({"zarr_format": 3, "node_type": "group", "attributes": )" + attributes + "}";
}

StoreFiles ome_zarr_sample() {
  StoreFiles files{{"zarr.json", zarr_group(R"({"ome": {"version": "0.5",
    "multiscales": [{
      "axes": [{"name": "c", "type": "channel"}, {"name": "z", "type": "space", "unit": "micrometer"},
               {"name": "y", "type": "space", "unit": "micrometer"},
               {"name": "x", "type": "space", "unit": "micrometer"}],
      "datasets": [
        {"path": "0", "coordinateTransformations": [{"type": "scale", "scale": [1, 5, 3, 2]},
                                                    {"type": "translation", "translation": [0, 30, 20, 10]}]},
        {"path": "1", "coordinateTransformations": [{"type": "scale", "scale": [1, 5, 6, 4]},
                                                    {"type": "translation", "translation": [0, 30, 21.5, 11]}]}]}],
    "omero": {"channels": [{"label": "DAPI", "color": "0000FF", "window": {"start": 5, "end": 900}},
                           {"label": "GFP", "color": "00FF00"}]}}})")},
                   {"labels/zarr.json", zarr_group(R"({"ome": {"version": "0.5", "labels": ["cells"]}})")},
                   {"labels/cells/zarr.json", zarr_group(R"({"ome": {"version": "0.5",
    "multiscales": [{
      "axes": [{"name": "z", "unit": "micrometer"}, {"name": "y"}, {"name": "x"}],
      "datasets": [{"path": "0", "coordinateTransformations": [
        {"type": "scale", "scale": [5, 3, 2]}, {"type": "translation", "translation": [30, 20, 10]}]}]}],
    "image-label": {"colors": [{"label-value": 3, "rgba": [255, 255, 0, 255]}],
                    "properties": [{"label-value": 3, "name": "Nucleus"}]}}})")}};
  ZarrArray level{.shape = {2, 7, 9, 13}, .chunk = {1, 3, 4, 5}, .shard = {2, 6, 8, 10}, .codecs = {"zstd"}};
  files.merge(level.files("0/"));
  level.shape = {2, 7, 5, 7};
  files.merge(level.files("1/"));
  files.merge(ZarrArray{.chunk = {7, 9, 13}}.files("labels/cells/0/"));
  return files;
}

std::filesystem::path write_store(const Scratch& scratch, const std::string& name, const StoreFiles& files) {
  for (const auto& [key, content] : files) scratch.write(std::filesystem::path(name) / key, content);
  return scratch / name;
}

}  // namespace pitchlight::testing

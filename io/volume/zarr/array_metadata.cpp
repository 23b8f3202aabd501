#include "io/volume/zarr/array_metadata.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/volume/zarr/data_types.hpp"
#include "render/base/errors.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io::zarr {
namespace {

using json::Field;

constexpr std::size_t most_axes = 16, most_codecs = 16, most_nested_shards = 4;
constexpr std::uint64_t most_chunks_in_shard = 1 << 22;

// A codec, a grid or a way to make keys.
struct Extension {
  std::string name;
  Field settings;

  explicit Extension(const Field& field, int version = 3)
      : name(field.is_text() ? field.text() : field[version == 3 ? "name" : "id"].text()),
        settings(settings_of(field, version)) {
    if (name.starts_with("numcodecs.")) name.erase(0, name.find('.') + 1);
  }

  std::string text_or(std::string_view key, const std::string& fallback) const {
    const auto member = settings.find(key);
    return member ? member->text() : fallback;
  }

 private:
  static Field settings_of(const Field& field, int version) {
    if (field.is_text()) return Field::parse("{}");
    return version == 3 ? field.find("configuration").value_or(Field::parse("{}")) : field;
  }
};

Extents extents_of(const std::vector<Field>& fields) {
  Extents extents;
  for (const Field& field : fields) {
    if (field.count() == 0) field.refuse("is 0, which leaves no voxels");
    extents.push_back(field.count());
  }
  return extents;
}

double size_of(const Extents& extents, std::uint64_t item_bytes) {
  auto bytes = static_cast<double>(item_bytes);
  for (const std::uint64_t extent : extents) bytes *= static_cast<double>(extent);
  return bytes;
}

void check_sizes(const ArrayMetadata& array) {
  if (std::ranges::max(array.shape) > max_voxels_per_side ||
      size_of(array.shape, array.type.bytes) > max_stored_bytes) {
    throw InputError(fmt::format(
        "The shape ({}) is impossible. Each number must be at most {}, and the whole at most {}.",
        fmt::join(array.shape, ", "), grouped(max_voxels_per_side), binary_size(max_stored_bytes)));
  }
  if (size_of(array.chunk_shape(), array.type.bytes) > max_chunk_bytes) {
    throw InputError(fmt::format("Chunks of ({}) are too large: a chunk may hold at most {}.",
                                 fmt::join(array.chunk_shape(), ", "), binary_size(max_chunk_bytes)));
  }
}

char separator_of(const std::optional<Field>& field, char usual) {
  if (!field) return usual;
  if (field->text() != "/" && field->text() != ".") field->refuse(R"(must be "/" or ".")");
  return field->text().front();
}

std::endian endian_of(const Extension& codec) {
  const std::string word = codec.text_or("endian", "little");
  if (word != "little" && word != "big") codec.settings["endian"].refuse(R"(must be "little" or "big")");
  return word == "big" ? std::endian::big : std::endian::little;
}

Codec delta_codec(const Extension& codec) {
  const auto [type, order] = parse_numpy_type(codec.settings["dtype"]);
  if (type.kind == NumberKind::floating ||
      codec.text_or("astype", codec.settings["dtype"].text()) != codec.settings["dtype"].text())
    throw InputError("The codec \"delta\" can be decoded only for whole numbers that keep their type.");
  return {Codec::Kind::delta, type.bytes, order};
}

void add_codec(const Extension& codec, Codecs& codecs) {
  using enum Codec::Kind;
  constexpr std::array<std::pair<std::string_view, Codec::Kind>, 7> plain{{{"blosc", blosc},
                                                                           {"zstd", zstd},
                                                                           {"gzip", gzip},
                                                                           {"zlib", zlib},
                                                                           {"bz2", bzip2},
                                                                           {"lz4", lz4},
                                                                           {"crc32c", crc32c}}};
  const auto* found = std::ranges::find_if(plain, [&](const auto& one) { return one.first == codec.name; });
  if (found != plain.end() && codec.text_or("location", "end") == "end") {
    codecs.push_back({found->second});
  } else if (codec.name == "shuffle") {
    const auto width = codec.settings.find("elementsize");
    codecs.push_back({shuffle, width ? static_cast<std::uint64_t>(width->number(1, 256)) : 4});
  } else if (codec.name == "delta") {
    codecs.push_back(delta_codec(codec));
  } else if (codec.name != "bitround") {  // Which leaves values that need no decoding.
    throw InputError(fmt::format(
        "Every chunk uses the codec \"{}\", which cannot be decoded. These can: blosc, zstd, gzip, zlib, "
        "bz2, lz4, crc32c, shuffle, delta, transpose and sharding_indexed.",
        printable(codec.name.substr(0, 60))));
  }
  if (codecs.size() > most_codecs)
    throw InputError(fmt::format("There are more than {} codecs.", most_codecs));
}

AxisOrder transposed(const AxisOrder& before, const Field& order) {
  if (order.is_text()) return order.text() == "F" ? AxisOrder(before.rbegin(), before.rend()) : before;
  AxisOrder after;
  for (const Field& axis : order.items(before.size())) after.push_back(before.at(axis.index(before.size())));
  if (!std::ranges::is_permutation(after, before)) order.refuse("must name each axis once");
  return after;
}

Sharding parse_sharding(const Extension& codec, const ArrayMetadata& array) {
  const Field shape = codec.settings["chunk_shape"];
  const Extents stored = extents_of(shape.items(array.shape.size()));
  Sharding sharding{.parts = stored, .part_shape = stored, .order = array.order};
  for (std::size_t i = 0; i < stored.size(); ++i) {
    const std::size_t axis = array.order[i];
    if (array.chunk_shape()[axis] % stored[i] != 0) shape.refuse("must divide the shape of the shard");
    sharding.part_shape[axis] = stored[i];
    sharding.parts[axis] = array.chunk_shape()[axis] / stored[i];
  }
  if (size_of(sharding.parts, 1) > most_chunks_in_shard)
    shape.refuse(fmt::format("makes more than {} chunks in a shard", grouped(most_chunks_in_shard)));
  const std::string location = codec.text_or("index_location", "end");
  if (location != "start" && location != "end")
    codec.settings["index_location"].refuse(R"(must be "start" or "end")");
  sharding.index_at_end = location == "end";
  for (const Field& field : codec.settings["index_codecs"].items()) {
    const Extension step(field);
    if (step.name != "bytes" && step.name != "crc32c") field.refuse("must be the codec bytes or crc32c");
    if (step.name == "bytes") sharding.index_order = endian_of(step);
    if (step.name == "crc32c") add_codec(step, sharding.index_codecs);
  }
  return sharding;
}

void parse_codecs(Field list, ArrayMetadata& array) {
  bool has_bytes = false;
  std::vector<Field> fields = list.items();
  for (std::size_t i = 0; i < fields.size();) {
    const Field field = fields[i++];
    const Extension codec(field);
    if (codec.name == "transpose") {
      if (has_bytes || !array.codecs.empty()) field.refuse("must come before the other codecs");
      array.order = transposed(array.order, codec.settings["order"]);
    } else if (codec.name == "bytes") {
      has_bytes = true;
      array.byte_order = endian_of(codec);
      for (Codec& earlier : array.codecs) earlier.order = array.byte_order;
    } else if (codec.name == "sharding_indexed") {
      if (i < fields.size() || has_bytes || !array.codecs.empty())
        field.refuse("is a shard that is itself encoded, so its chunks cannot be read one at a time");
      if (array.shards.size() == most_nested_shards) field.refuse("nests shards too deeply");
      array.shards.push_back(parse_sharding(codec, array));
      list = codec.settings["codecs"];
      fields = list.items();
      i = 0;
    } else {
      add_codec(codec, array.codecs);
    }
  }
  if (!has_bytes) list.refuse("must have the codec bytes");
}

// An extension may change what the chunks mean, unless it says that it does not.
void refuse_unknown_extensions(const Field& root) {
  for (const std::string& key : root.keys()) {
    const auto member = root.find(key);
    if (member && member->is_object() && !is_one_of(key, "attributes chunk_grid chunk_key_encoding") &&
        member->flag_or("must_understand", true))
      member->refuse("is an extension of Zarr that cannot be read");
  }
}

void parse_version_3(const Field& root, ArrayMetadata& array) {
  array.type = parse_type_name(root["data_type"]);
  refuse_unknown_extensions(root);
  const Extension grid(root["chunk_grid"]), keys(root["chunk_key_encoding"]);
  if (grid.name != "regular") root["chunk_grid"].refuse("must be regular");
  array.file_shape = extents_of(grid.settings["chunk_shape"].items(array.shape.size()));
  if (keys.name != "default" && keys.name != "v2") root["chunk_key_encoding"].refuse("must be default or v2");
  array.key_separator = separator_of(keys.settings.find("separator"), keys.name == "v2" ? '.' : '/');
  if (keys.name == "default") array.key_prefix = {'c', array.key_separator};
  if (!root.items_of("storage_transformers").empty()) root["storage_transformers"].refuse("must be empty");
  parse_codecs(root["codecs"], array);
  if (const auto names = root.find("dimension_names")) {
    for (const Field& name : names->items(array.shape.size()))
      array.axis_names.push_back(name.is_text() ? name.text() : "");
  }
}

void parse_version_2(const Field& root, ArrayMetadata& array) {
  std::tie(array.type, array.byte_order) = parse_numpy_type(root["dtype"]);
  array.file_shape = extents_of(root["chunks"].items(array.shape.size()));
  array.key_separator = separator_of(root.find("dimension_separator"), '.');
  if (const auto order = root.find("order")) array.order = transposed(array.order, *order);
  for (const Field& filter : root.items_of("filters")) add_codec(Extension(filter, 2), array.codecs);
  if (const auto compressor = root.find("compressor")) add_codec(Extension(*compressor, 2), array.codecs);
}

}  // namespace

ArrayMetadata parse_array(const Field& root, int version) {
  ArrayMetadata array{.shape = extents_of(root["shape"].items())};
  if (array.shape.size() < 2 || array.shape.size() > most_axes)
    throw InputError(fmt::format("The array has {} dimension(s), which make no volume.", array.shape.size()));
  array.order.resize(array.shape.size());
  std::iota(array.order.begin(), array.order.end(), 0);
  version == 3 ? parse_version_3(root, array) : parse_version_2(root, array);
  check_sizes(array);
  if (const auto fill = root.find("fill_value")) array.fill = parse_fill(*fill, array.type, array.byte_order);
  return array;
}

std::uint64_t product_of(const Extents& extents) {
  return std::accumulate(extents.begin(), extents.end(), std::uint64_t{1}, checked_product);
}

Extents strides_of(const Extents& box, const AxisOrder& order) {
  Extents strides(box.size());
  std::uint64_t stride = 1;
  for (std::size_t i = order.size(); i-- > 0;) {
    strides[order[i]] = stride;
    stride *= box[order[i]];
  }
  return strides;
}

}  // namespace pitchlight::io::zarr

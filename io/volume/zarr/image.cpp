#include "io/volume/zarr/image.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

#include "io/volume/geometry.hpp"
#include "io/volume/zarr/appearance.hpp"
#include "io/volume/zarr/array_source.hpp"
#include "io/volume/zarr/multiscale.hpp"
#include "io/volume/zarr/own_attributes.hpp"

namespace pitchlight::io::zarr {
namespace {

struct FoundLevel {
  const Dataset* dataset = nullptr;
  std::string key, document;
  std::shared_ptr<const Array> array;  // Null where the store lacks it.

  const Extents& shape() const { return array->metadata().shape; }
};

std::shared_ptr<const Array> open_array(const NodeReader& reader, const Node& node) {
  return reader.parsing(node.array_key(), [&] {
    return std::make_shared<Array>(reader.store, node.key, parse_array(node.array.value(), node.version));
  });
}

Affine read_matrix(const NodeReader& reader, const std::string& key) {
  constexpr std::uint64_t longest_side = 17;
  const std::optional<Node> node = reader.read(key);
  const auto array = node && node->array ? open_array(reader, *node) : nullptr;
  if (!array || array->metadata().shape.size() != 2 ||
      std::ranges::max(array->metadata().shape) > longest_side)
    refuse(reader.store->place_of(key), "A transformation names this as its matrix, but there is none.");
  const ArraySource source(array, "yx", {});
  const Size3 size = source.info().size;
  Affine rows(size.y, std::vector<double>(size.x));
  std::vector<std::byte> stored(size.x * bytes_of(source.info().type));
  for (std::uint64_t y = 0; y < size.y; ++y) {
    source.read({{0, y, 0}, {size.x, 1, 1}}, {}, stored, reader.stop);
    decode_voxels(stored, source.info().type, source.byte_order(), rows[y]);
  }
  return rows;
}

// Those that the store has, the finest first. People often copy only some levels of a large one.
std::vector<FoundLevel> find_levels(const NodeReader& reader, const ImagePlace& place,
                                    const Multiscale& multiscale, Levels wanted, VolumeInfo& info) {
  std::vector<FoundLevel> levels;
  for (const Dataset& dataset : multiscale.datasets) {
    const std::string key = reader.store->resolve(place.node.key, dataset.path);
    if (!levels.empty() || place.finest.empty() || key == place.finest) levels.push_back({&dataset, key});
  }
  const auto find = [&](std::size_t i) {
    const std::optional<Node> node = place.node.array ? place.node : reader.read(levels[i].key);
    if (!node || !node->array) return;
    levels[i].array = open_array(reader, *node);
    levels[i].document = node->array_key();
  };
  if (wanted == Levels::all) {
    tbb::parallel_for(std::size_t{0}, levels.size(), find);  // A server is slow to answer each.
  } else {
    for (std::size_t i = 0; i < levels.size() && (i == 0 || !levels[i - 1].array); ++i) find(i);
  }
  std::vector<std::string> lacking;
  for (const FoundLevel& level : levels) {
    if (!level.array) lacking.push_back(printable(level.dataset->path));
  }
  const bool lacks_finest = !levels.empty() && !levels.front().array;
  std::erase_if(levels, [](const FoundLevel& level) { return !level.array; });
  if (levels.empty())
    throw InputError(fmt::format("None of the levels that it lists is there: {}.", fmt::join(lacking, ", ")));
  if (!lacking.empty()) {
    info.notes.push_back(fmt::format("The store lacks levels that it lists: {}.{}", fmt::join(lacking, ", "),
                                     lacks_finest ? " It is shown at less than its full detail." : ""));
  }
  std::ranges::sort(levels, [](const FoundLevel& a, const FoundLevel& b) {
    return std::pair(product_of(b.shape()), a.dataset) < std::pair(product_of(a.shape()), b.dataset);
  });
  return levels;
}

// For a level that does not say where it lies. It was most likely made from blocks of a whole size.
void scale_by_shape(const Extents& finest, ImageLevel& level) {
  for (std::size_t axis = 0; axis < finest.size(); ++axis) {
    const std::uint64_t length = level.array->metadata().shape[axis];
    const double ratio = static_cast<double>(finest[axis]) / static_cast<double>(length);
    level.scale[axis] = ratio;
    for (const double whole : {std::round(ratio), std::exp2(std::round(std::log2(ratio)))}) {
      if (std::abs(static_cast<double>(finest[axis]) / whole - static_cast<double>(length)) < 1)
        level.scale[axis] = whole;
    }
    level.offset[axis] = (level.scale[axis] - 1) / 2;
  }
}

// Empty for one that is not a coarser copy of the finest, with the same axes in space.
std::optional<ImageLevel> relate(const Image& image, const glm::dmat4& to_finest, const FoundLevel& found) {
  const ArrayMetadata &finest = image.levels.front().array->metadata(), &own = found.array->metadata();
  if (own.type != finest.type || own.shape == finest.shape) return std::nullopt;
  ImageLevel level{found.array, std::vector(own.shape.size(), 1.0), std::vector(own.shape.size(), 0.0)};
  for (std::size_t axis = 0; axis < own.shape.size(); ++axis) {
    if (image.letters[axis] < 'x') {
      if (own.shape[axis] != finest.shape[axis]) return std::nullopt;
      continue;
    }
    const int column = image.letters[axis] - 'x';
    const double scale = to_finest[column][column], offset = to_finest[3][column];
    const bool parallel = glm::length(to_finest[column]) <= scale * (1 + 1e-9);
    if (!parallel || !(scale >= 1 - 1e-6 && scale < 1e9 && std::abs(offset) < 1e9)) return std::nullopt;
    // Lengths such as 0.1 leave an error, by which a level would not quite line up.
    const auto tidy = [](double value) {
      return std::abs(value * 2 - std::round(value * 2)) < 1e-6 ? std::round(value * 2) / 2 + 0.0 : value;
    };
    level.scale[axis] = tidy(scale);
    level.offset[axis] = tidy(offset);
  }
  if (std::ranges::max(level.scale) == 1) scale_by_shape(finest.shape, level);
  return level;
}

void place_levels(const Multiscale& multiscale, const std::vector<FoundLevel>& found,
                  const MatrixReader& matrices, Image& image) {
  const std::size_t rank = image.letters.size();
  const auto own_affine = [&](const FoundLevel& level) {
    return transformed(identity_affine(rank), level.dataset->transforms, matrices);
  };
  const auto own_matrix = [&](const FoundLevel& level) {
    VolumeInfo info;
    place(info, image.letters, own_affine(level), {});
    return info.index_to_world;
  };
  const Affine finest = own_affine(found.front());
  try {
    place(image.info, image.letters, transformed(finest, multiscale.to_world, matrices),
          multiscale.world_axes);
  } catch (const NotAffine& error) {
    place(image.info, image.letters, finest, multiscale.axes);
    image.info.notes.push_back(fmt::format("{} The image is shown in its own coordinates.", error.what()));
  }
  if (!is_usable(image.info.index_to_world))
    throw InputError("The volume cannot be placed: its axes are not three finite, independent directions.");
  image.placed = !found.front().dataset->transforms.empty() || !multiscale.to_world.empty();

  image.levels = {{found.front().array, std::vector(rank, 1.0), std::vector(rank, 0.0)}};
  const glm::dmat4 from_shared = glm::inverse(own_matrix(found.front()));
  for (const FoundLevel& next : std::span(found).subspan(1)) {
    const bool says = !next.dataset->transforms.empty();
    const auto level = next.shape().size() == rank
                           ? relate(image, says ? from_shared * own_matrix(next) : glm::dmat4(1.0), next)
                           : std::nullopt;
    if (level) {
      image.levels.push_back(*level);
    } else {
      image.info.notes.push_back(fmt::format("Level {} is left out: it is not a coarser copy of the finest.",
                                             printable(next.dataset->path)));
    }
  }
}

Image describe(const NodeReader& reader, const ImagePlace& place, Levels wanted) {
  const Node& node = place.node;
  const Multiscale multiscale =
      node.array ? lone_array(node)
                 : parse_multiscale(node.ome("multiscales").value().items().at(place.multiscale));
  Image image{.info = {.format = node.array ? "zarr" : "ome-zarr"}, .documents = {node.attributes_key()}};
  const std::vector<FoundLevel> found = find_levels(reader, place, multiscale, wanted, image.info);
  for (const FoundLevel& level : found) image.documents.push_back(level.document);

  const Extents& shape = found.front().shape();
  const AxisLetters letters =
      multiscale.tczyx && shape.size() == 5 ? AxisLetters{"tczyx"} : letters_for(multiscale.axes, shape);
  image.letters = letters.letters;
  image.guessed_axes = letters.guessed;
  image.info = ArraySource(found.front().array, image.letters, image.info).info();
  const auto matrices = [&](const std::string& path) {
    return read_matrix(reader, reader.store->resolve(node.key, path));
  };
  place_levels(multiscale, found, matrices, image);
  describe_channels(node, image.info);
  describe_labels(node, image.info);
  if (const auto own = node.attributes ? node.attributes->find("pitchlight") : std::nullopt)
    apply_own_attributes(*own, image.info);
  return image;
}

}  // namespace

Image read_image(const NodeReader& reader, const ImagePlace& place, Levels wanted) {
  return reader.parsing(place.node.attributes_key(), [&] { return describe(reader, place, wanted); });
}

}  // namespace pitchlight::io::zarr

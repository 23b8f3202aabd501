// MRC and CCP4. ITK's class for them ignores the axis order and the cell's angles, and has no float16.
#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "io/base/folder.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/byte_order.hpp"
#include "io/volume/formats/formats.hpp"
#include "io/volume/geometry.hpp"

namespace pitchlight::io {
namespace {

constexpr std::uint64_t header_bytes = 1024;
constexpr int four_bit_mode = 101;

// The header is 256 words of four bytes. These are their indices.
namespace word {
constexpr int size = 0, mode = 3, start = 4, sampling = 7, cell = 10, angles = 13, axis_order = 16;
constexpr int minimum = 19, maximum = 20, space_group = 22, extension_bytes = 23;
constexpr int imod_stamp = 38, imod_flags = 39, origin = 49, signature = 52;
}  // namespace word

struct Words {
  std::string_view bytes;
  std::endian order;

  int whole(std::size_t index) const { return number_at<std::int32_t>(bytes, index * 4, order); }
  double real(std::size_t index) const { return number_at<float>(bytes, index * 4, order); }
  glm::ivec3 wholes(std::size_t index) const { return {whole(index), whole(index + 1), whole(index + 2)}; }
  glm::dvec3 reals(std::size_t index) const { return {real(index), real(index + 1), real(index + 2)}; }

  // The machine stamp is often missing or wrong, but small numbers are huge in the wrong byte order.
  bool plausible() const {
    const auto below = [&](int index, std::uint64_t limit) {
      return static_cast<std::uint32_t>(whole(index)) <= limit;
    };
    return below(word::mode, four_bit_mode) && whole(word::axis_order) >= -3 &&
           whole(word::axis_order) <= 3 && whole(word::size) > 0 && below(word::size, max_voxels_per_side) &&
           below(word::size + 2, max_voxels_per_side);
  }
};

// Mode 0 is signed by the standard, but IMOD and older programs write it unsigned.
bool has_signed_bytes(const Words& words) {
  constexpr int imod = 1146047817;
  if (words.whole(word::imod_stamp) == imod) return (words.whole(word::imod_flags) & 1) != 0;
  return words.real(word::minimum) < 0 || words.real(word::maximum) <= 127;
}

void read_mode(const Words& words, const std::filesystem::path& path, StoredVolume& volume) {
  using enum NumberKind;
  const std::array<CodedType, 9> modes{{{0, {has_signed_bytes(words) ? signed_integer : unsigned_integer, 1}},
                                        {1, {signed_integer, 2}},
                                        {2, {floating, 4}},
                                        {3, {signed_integer, 2}, 2},
                                        {4, {floating, 4}, 2},
                                        {6, {unsigned_integer, 2}},
                                        {12, {floating, 2}},
                                        {16, {unsigned_integer, 1}, 3},
                                        {four_bit_mode, {unsigned_integer, 1}}}};
  const auto mode = std::ranges::find(modes, words.whole(word::mode), &CodedType::code);
  if (mode == modes.end()) refuse(path, fmt::format("MRC mode {} cannot be read.", words.whole(word::mode)));
  volume.type = mode->type;
  volume.info.channels = mode->components;
  volume.info.rgb = mode->components == 3;
}

// The directions of the cell's edges, with a along x and b in the xy plane.
glm::dmat3 cell_directions(glm::dvec3 degrees) {
  const auto is_angle = [&](int i) { return degrees[i] > 0 && degrees[i] < 180; };
  if (degrees == glm::dvec3(90) || !is_angle(0) || !is_angle(1) || !is_angle(2)) return glm::dmat3(1.0);
  const glm::dvec3 cosine = glm::cos(glm::radians(degrees));
  const double sine = std::sin(glm::radians(degrees.z));
  const double c_y = (cosine.x - cosine.y * cosine.z) / sine;
  return {{1, 0, 0}, {cosine.z, sine, 0}, {cosine.y, c_y, std::sqrt(1 - cosine.y * cosine.y - c_y * c_y)}};
}

// Which of the cell's edges each stored axis runs along, from 1. IMOD negates one that runs backwards.
glm::ivec3 axis_order(const Words& words, const std::filesystem::path& path) {
  const glm::ivec3 order = words.wholes(word::axis_order);
  if (order == glm::ivec3(0)) return {1, 2, 3};
  const glm::ivec3 edges = glm::abs(glm::clamp(order, -4, 4));
  if (!std::ranges::is_permutation(std::array{edges.x, edges.y, edges.z}, std::array{1, 2, 3})) {
    refuse(path, fmt::format("The MRC axis order {}, {}, {} is impossible.", order.x, order.y, order.z));
  }
  return order;
}

// In angstroms, along the cell's edges, whose sizes in stored voxels are `voxels`. Empty where the header
// gives none. Writers leave at 0 the counts of the grid and the lengths of the cell that they do not know.
std::optional<glm::dvec3> read_spacing(const Words& words, glm::dvec3 voxels,
                                       std::vector<std::string>& notes) {
  const glm::dvec3 cell = words.reals(word::cell);
  glm::dvec3 grid(words.wholes(word::sampling));
  // A cell of 1, 1, 1 around a box of another shape is a default, and no measurement.
  if (grid == glm::dvec3(0.0) && cell == glm::dvec3(cell.x) && voxels != glm::dvec3(voxels.x))
    return std::nullopt;
  bool counted = false;
  for (int edge = 0; edge < 3; ++edge) {
    if (grid[edge] > 0) continue;
    grid[edge] = voxels[edge];
    counted = true;
  }
  glm::dvec3 spacing = cell / grid;
  const auto is_known = [](double length) { return usable_spacing(length) == length; };
  const std::array lengths{spacing.x, spacing.y, spacing.z};
  const auto known = std::ranges::find_if(lengths, is_known);
  if (known == lengths.end()) return std::nullopt;
  if (counted)
    notes.emplace_back("The header's grid has a size of 0, so the volume was taken to fill its cell.");
  for (int edge = 0; edge < 3; ++edge) {
    if (is_known(spacing[edge])) continue;
    spacing[edge] = *known;
    if (voxels[edge] > 1) {
      notes.push_back(
          fmt::format("The header gives no length along {}, so the spacing along {} was used there.",
                      "xyz"[edge], "xyz"[known - lengths.begin()]));
    }
  }
  return spacing;
}

void place(const Words& words, const std::filesystem::path& path, VolumeInfo& info) {
  const glm::ivec3 order = axis_order(words, path), edges = glm::abs(order) - 1;
  const glm::dvec3 size(info.size.x, info.size.y, info.size.z);
  glm::dvec3 voxels;
  for (int axis = 0; axis < 3; ++axis) voxels[edges[axis]] = size[axis];
  const std::optional<glm::dvec3> spacing = read_spacing(words, voxels, info.notes);
  const glm::dmat3 directions = cell_directions(words.reals(word::angles));
  glm::dmat3 steps;
  for (int axis = 0; axis < 3; ++axis)
    steps[axis] = directions[edges[axis]] * spacing.value_or(glm::dvec3(1.0))[edges[axis]];
  // Microscopy gives an origin; crystallography gives the index of the first voxel.
  glm::dvec3 origin = words.reals(word::origin);
  if (origin == glm::dvec3(0.0) || !std::isfinite(origin.x + origin.y + origin.z))
    origin = steps * glm::dvec3(words.wholes(word::start));
  for (int axis = 0; axis < 3; ++axis) {
    if (order[axis] > 0) continue;
    origin += steps[axis] * (size[axis] - 1);
    steps[axis] = -steps[axis];
  }
  info.index_to_world = placement(steps, origin);
  if (spacing) apply_length_unit(info, "angstrom");
}

// A map of a crystal or of averaged particles is floats in a box about as deep as it is wide. Tomograms are
// slabs, and stacks of images have as many slices as were taken.
DataKind kind_of(const Words& words, const std::filesystem::path& path, const StoredVolume& volume) {
  const int group = words.whole(word::space_group);
  const std::string extension = extension_of(path);
  if ((group > 1 && group <= 230) || extension == ".ccp4") return DataKind::density_map;
  const Size3 size = volume.info.size;
  const bool slab = 2 * size.z <= std::min(size.x, size.y);
  const bool images = is_one_of(extension, ".mrcs .rec .st .ali") || volume.type.kind != NumberKind::floating;
  return slab || images ? DataKind::electron_microscopy : DataKind::density_map;
}

}  // namespace

std::optional<Header> read_mrc(const Input& input) {
  const std::filesystem::path& path = input.path;
  const bool signed_as_map =
      input.head.size() >= header_bytes && input.head.compare(word::signature * 4UL, 3, "MAP") == 0;
  const bool named = is_one_of(extension_of(path), ".mrc .mrcs .map .ccp4 .rec .st .ali");
  Words words{input.head, std::endian::little};
  if (!words.plausible() && Words{input.head, std::endian::big}.plausible()) words.order = std::endian::big;
  if (!(signed_as_map && named) && !((signed_as_map || named) && words.plausible())) return std::nullopt;
  if (input.head.size() < header_bytes) refuse(path, "The file is cut short within its MRC header.");

  Header header{.volume = {.info = {.format = "mrc"}, .order = words.order},
                .data = input.data_after(header_bytes + as_count(words.whole(word::extension_bytes), path))};
  VolumeInfo& info = header.volume.info;
  const glm::ivec3 size = words.wholes(word::size);
  info.size = {as_count(size.x, path), as_count(size.y, path), as_count(size.z, path)};
  // Space groups from 401 mark a stack of volumes.
  const int depth = words.whole(word::sampling + 2), group = words.whole(word::space_group);
  if (group >= 401 && group <= 630 && depth > 0 && size.z % depth == 0) {
    info.size.z = depth;
    info.frames = size.z / depth;
  }
  read_mode(words, path, header.volume);
  if (words.whole(word::mode) == four_bit_mode) header.data.packing = {.bits = 4, .run = info.size.x};
  place(words, path, info);
  info.kind = kind_of(words, path, header.volume);
  return header;
}

}  // namespace pitchlight::io

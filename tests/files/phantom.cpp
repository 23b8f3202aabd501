#include "tests/files/phantom.hpp"

#include <bzlib.h>
#include <zlib.h>
#include <glm/geometric.hpp>

#include <cmath>
#include <random>

namespace pitchlight::testing {
namespace {

constexpr glm::ivec3 extent(13, 9, 7);
constexpr glm::dvec3 spacing(2, 3, 5), corner(-10, 20, 35);
constexpr double ink = 2000;

glm::ivec3 cell_at(glm::dvec3 lps) {
  return glm::round((lps - corner) / spacing);
}

double value_at(glm::ivec3 cell) {
  const bool lettered = cell.y == 0 && lettered_front().at(extent.z - 1 - cell.z).at(cell.x) == '#';
  return (lettered ? ink : 0) + (cell.z * extent.y + cell.y) * extent.x + cell.x;
}

void for_each_index(Size3 size, const std::function<void(glm::dvec3)>& visit) {
  for (std::uint64_t i = 0; i < size.voxels(); ++i)
    visit(glm::u64vec3(i % size.x, i / size.x % size.y, i / size.x / size.y));
}

}  // namespace

std::vector<std::string> lettered_front() {
  return {".............",  //
          ".###....#....",  //
          ".#..#...#....",  //
          ".###....#....",  //
          ".#.#....#....",  //
          ".#..#...####.",  //
          "............."};
}

Phantom::Phantom(std::string_view axes) {
  index_to_lps[3] = glm::dvec4(corner, 1);
  const std::array sides{&size.x, &size.y, &size.z};
  for (int axis = 0; axis < 3; ++axis) {
    const auto letter = static_cast<int>(std::string_view("LPSRAI").find(axes[axis]));
    const int world = letter % 3;
    *sides.at(axis) = extent[world];
    index_to_lps[axis][world] = letter < 3 ? spacing[world] : -spacing[world];
    if (letter >= 3) index_to_lps[3][world] += spacing[world] * (extent[world] - 1);
  }
  for_each_index(size, [&](glm::dvec3 index) {
    values.push_back(value_at(cell_at(index_to_lps * glm::dvec4(index, 1))));
  });
}

std::vector<double> Phantom::slice(std::uint64_t z) const {
  const auto part = std::span(values).subspan(z * size.x * size.y, size.x * size.y);
  return {part.begin(), part.end()};
}

std::vector<std::string> front_of(const VolumeSource& source) {
  const VolumeInfo& info = source.info();
  const std::vector<double> values = values_of(source);
  glm::dvec3 low(INFINITY);
  for_each_index(info.size, [&](glm::dvec3 index) { low = glm::min(low, info.to_world(index)); });
  std::vector<std::string> rows(extent.z, std::string(extent.x, ' '));
  auto value = values.begin();
  for_each_index(info.size, [&](glm::dvec3 index) {
    const glm::ivec3 cell = cell_at(info.to_world(index) - low + corner);
    if (cell.y == 0) rows.at(extent.z - 1 - cell.z).at(cell.x) = *value >= ink ? '#' : '.';
    ++value;
  });
  return rows;
}

void expect_phantom(const VolumeSource& source) {
  const VolumeInfo& info = source.info();
  std::vector<double> expected;
  double worst_offset = 0;
  for_each_index(info.size, [&](glm::dvec3 index) {
    const glm::dvec3 world = info.to_world(index);
    const glm::ivec3 cell = glm::clamp(cell_at(world), glm::ivec3(0), extent - 1);
    worst_offset = std::max(worst_offset, glm::distance(world, corner + glm::dvec3(cell) * spacing));
    expected.push_back(value_at(cell));
  });
  EXPECT_EQ(expected.size(), Phantom().values.size());
  EXPECT_LT(worst_offset, 0.01);
  EXPECT_EQ(values_of(source), expected);
  EXPECT_EQ(front_of(source), lettered_front());
}

std::vector<double> values_of(const VolumeSource& source, Selection selection) {
  const VolumeInfo& info = source.info();
  std::vector<std::byte> stored(info.stored_bytes());
  source.read({{}, info.size}, selection, stored);
  std::vector<double> values(info.size.voxels());
  decode_voxels(stored, info.type, source.byte_order(), values);
  for (double& value : values) value = info.to_physical(value);
  return values;
}

std::vector<double> counting(std::size_t count, double first, double step) {
  std::vector<double> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = first + step * static_cast<double>(i);
  return values;
}

void expect_near(glm::dvec3 found, glm::dvec3 expected) {
  for (int axis = 0; axis < 3; ++axis)
    EXPECT_NEAR(found[axis], expected[axis], 1e-5 * glm::length(expected)) << "axis " << axis;
}

std::string refusal_on_reading(const std::filesystem::path& path, const OpenOptions& options) {
  try {
    values_of(*open_volume(path, options));
    return "read";
  } catch (const Error& error) {
    return error.what();
  }
}

std::string refusal(const std::filesystem::path& path, const OpenOptions& options) {
  try {
    open_volume(path, options);
    return "opened";
  } catch (const Error& error) {
    return error.what();
  }
}

std::string encode(const std::vector<double>& values, VoxelType type, std::endian order) {
  std::string data;
  visit_type(type, [&]<class Voxel>(Voxel) {
    for (const double value : values) data += bytes(static_cast<Voxel>(value), order);
  });
  return data;
}

std::string noise(std::size_t count) {
  std::mt19937 random(7);
  std::string data(count, '\0');
  for (char& letter : data) letter = static_cast<char>(random());
  return data;
}

std::string deflated(std::string_view data, Wrapper wrapper) {
  std::string input(data), output(data.size() * 2 + 100, '\0');
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(input.data()),
                  .avail_in = static_cast<uInt>(input.size())};
  deflateInit2(&stream, 6, Z_DEFLATED, static_cast<int>(wrapper), 8, Z_DEFAULT_STRATEGY);
  stream.next_out = reinterpret_cast<Bytef*>(output.data());
  stream.avail_out = static_cast<uInt>(output.size());
  EXPECT_EQ(deflate(&stream, Z_FINISH), Z_STREAM_END);
  output.resize(stream.total_out);
  deflateEnd(&stream);
  return output;
}

std::string bzipped(std::string data) {
  auto size = static_cast<unsigned>(data.size() * 2 + 600);
  std::string output(size, '\0');
  EXPECT_EQ(BZ2_bzBuffToBuffCompress(output.data(), &size, data.data(), static_cast<unsigned>(data.size()), 1,
                                     0, 0),
            BZ_OK);
  return output.substr(0, size);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  EXPECT_NE(text.find(from), std::string::npos) << from;
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace pitchlight::testing

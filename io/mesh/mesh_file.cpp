#include "io/mesh/mesh_file.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

#include "io/base/json_writer.hpp"
#include "io/base/whole_file.hpp"
#include "render/base/region.hpp"
#include "render/volume/shared_work.hpp"

namespace pitchlight {
namespace {

static_assert(std::endian::native == std::endian::little, "Every binary format here is little-endian.");

template <class... Values>
void put(std::string& out, const Values&... values) {
  std::array<char, (sizeof(Values) + ...)> bytes{};
  std::size_t at = 0;
  ((std::memcpy(&bytes[at], &values, sizeof values), at += sizeof values), ...);
  out.append(bytes.data(), bytes.size());
}

// Writes what `encode(out, item)` makes of each item. That is done on all cores, a few MiB at a time.
template <class Item, class Encode>
void write_all(PendingFile& file, const std::vector<Item>& items, const Progress& progress,
               const Encode& encode) {
  constexpr std::size_t share = 1 << 14;
  std::vector<std::string> texts(32);
  for (std::size_t first = 0; first < items.size(); first += share * texts.size()) {
    const std::size_t shares = std::min(texts.size(), divide_up(items.size() - first, share));
    share_work(shares, 0, progress.stop, [&](std::size_t index, const std::stop_token&) {
      std::string text = std::move(texts[index]);  // Or threads would write to one line of the cache.
      text.clear();
      for (std::size_t i = first + index * share; i < std::min(items.size(), first + (index + 1) * share);
           ++i)
        encode(text, items[i]);
      texts[index] = std::move(text);
    });
    for (std::size_t index = 0; index < shares; ++index) file.append(texts[index]);
    progress.advance(static_cast<double>(first) / static_cast<double>(items.size()));
  }
}

constexpr auto as_it_is = [](std::string& out, const auto& item) { put(out, item); };

// 3D Slicer looks for these words.
std::string remark(const Mesh& mesh) {
  return fmt::format("Written by Pitchlight.{}{}", mesh.patient_oriented ? " SPACE=LPS" : "",
                     mesh.in_millimetres ? " UNITS=mm" : "");
}

void write_stl(PendingFile& file, const Mesh& mesh, const Progress& progress) {
  std::string header = fmt::format("{:80}", remark(mesh));
  put(header, static_cast<std::uint32_t>(mesh.triangles.size()));
  file.append(header);
  write_all(file, mesh.triangles, progress, [&](std::string& out, const Mesh::Triangle& corners) {
    const glm::vec3 a = mesh.points[corners[0]], b = mesh.points[corners[1]], c = mesh.points[corners[2]];
    const glm::dvec3 across = glm::cross(glm::dvec3(b - a), glm::dvec3(c - a));
    const double length = glm::length(across);
    put(out, glm::vec3(length > 0 ? across / length : across), a, b, c, std::uint16_t{0});
  });
}

void write_ply(PendingFile& file, const Mesh& mesh, const Progress& progress) {
  file.append(
      fmt::format("ply\nformat binary_little_endian 1.0\ncomment {}\nelement vertex {}\nproperty float "
                  "x\nproperty float y\n"
                  "property float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
                  remark(mesh), mesh.points.size(), mesh.triangles.size()));
  write_all(file, mesh.points, progress.share(0, 2), as_it_is);
  write_all(file, mesh.triangles, progress.share(1, 2),
            [](std::string& out, const Mesh::Triangle& corners) { put(out, std::uint8_t{3}, corners); });
}

void write_obj(PendingFile& file, const Mesh& mesh, const Progress& progress) {
  file.append(fmt::format("# {}\n", remark(mesh)));
  write_all(file, mesh.points, progress.share(0, 2), [](std::string& out, glm::vec3 point) {
    fmt::format_to(std::back_inserter(out), "v {} {} {}\n", point.x, point.y, point.z);
  });
  write_all(file, mesh.triangles, progress.share(1, 2), [](std::string& out, const Mesh::Triangle& corners) {
    fmt::format_to(std::back_inserter(out), "f {} {} {}\n", corners[0] + 1, corners[1] + 1, corners[2] + 1);
  });
}

std::string gltf_text(const Mesh& mesh, std::uint64_t point_bytes, std::uint64_t triangle_bytes) {
  using json::Value;
  constexpr int floats = 5126, unsigned_ints = 5125, point_data = 34962, index_data = 34963;
  glm::vec3 low = mesh.points.front(), high = low;
  for (const glm::vec3 point : mesh.points) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  const auto one = [](Value item) { return Value::array({std::move(item)}); };
  const Value primitive{{"attributes", {{"POSITION", 0}}}, {"indices", 1}, {"material", 0}};
  const Value root{
      {"asset", {{"version", "2.0"}, {"generator", remark(mesh)}}},
      {"scene", 0},
      {"scenes", one({{"nodes", one(0)}})},
      {"nodes", one({{"mesh", 0}})},
      {"meshes", one({{"primitives", one(primitive)}})},
      {"materials", one({{"pbrMetallicRoughness", {{"metallicFactor", 0}, {"roughnessFactor", 0.6}}}})},
      {"buffers", one({{"byteLength", point_bytes + triangle_bytes}})},
      {"bufferViews",
       {{{"buffer", 0}, {"byteLength", point_bytes}, {"target", point_data}},
        {{"buffer", 0},
         {"byteOffset", point_bytes},
         {"byteLength", triangle_bytes},
         {"target", index_data}}}},
      {"accessors",
       {{{"bufferView", 0},
         {"componentType", floats},
         {"count", mesh.points.size()},
         {"type", "VEC3"},
         {"min", json::list(low)},
         {"max", json::list(high)}},
        {{"bufferView", 1},
         {"componentType", unsigned_ints},
         {"count", 3 * mesh.triangles.size()},
         {"type", "SCALAR"}}}}};
  std::string text = root.dump();
  text.resize(round_up(text.size(), 4), ' ');
  return text;
}

void write_glb(PendingFile& file, const Mesh& mesh, const Progress& progress) {
  constexpr std::uint32_t glb_mark = 0x46546C67, version = 2, json_mark = 0x4E4F534A,
                          binary_mark = 0x004E4942, header_bytes = 28;
  const std::uint64_t point_bytes = std::span(mesh.points).size_bytes(),
                      triangle_bytes = std::span(mesh.triangles).size_bytes();
  const std::string text = gltf_text(mesh, point_bytes, triangle_bytes);
  const std::uint64_t bytes = header_bytes + text.size() + point_bytes + triangle_bytes;
  if (bytes > UINT32_MAX)
    throw InputError("The mesh is larger than the 4 GiB that glTF can hold. Write it as .ply instead.");
  std::string header;
  put(header, glb_mark, version, static_cast<std::uint32_t>(bytes), static_cast<std::uint32_t>(text.size()),
      json_mark);
  header += text;
  put(header, static_cast<std::uint32_t>(point_bytes + triangle_bytes), binary_mark);
  file.append(header);
  write_all(file, mesh.points, progress.share(0, 2), as_it_is);
  write_all(file, mesh.triangles, progress.share(1, 2), as_it_is);
}

std::size_t format_of(const std::filesystem::path& path) {
  const auto found = std::ranges::find(mesh_extensions, lower_case_extension(path));
  if (found == mesh_extensions.end())
    throw UsageError("A mesh's name must end in .stl, .ply, .obj or .glb, which is glTF.");
  return found - mesh_extensions.begin();
}

}  // namespace

void check_mesh_name(const std::filesystem::path& path) {
  format_of(path);
}

void write_mesh(const std::filesystem::path& path, const Mesh& mesh, const Progress& progress) {
  constexpr std::array writers{write_stl, write_ply, write_obj, write_glb};
  const auto write = writers.at(format_of(path));
  PendingFile file(path);
  write(file, mesh, progress);
  file.commit();
}

}  // namespace pitchlight

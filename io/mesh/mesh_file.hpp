#pragma once

#include <filesystem>
#include <string_view>

#include "render/base/mesh.hpp"
#include "render/base/progress.hpp"

namespace pitchlight {

inline constexpr std::array<std::string_view, 4> mesh_extensions{".stl", ".ply", ".obj", ".glb"};

void check_mesh_name(const std::filesystem::path& path);  // Throws UsageError for another extension.

// In the format that the name gives. It leaves no file behind if it fails or is cancelled.
void write_mesh(const std::filesystem::path& path, const Mesh& mesh, const Progress& progress = {});

}  // namespace pitchlight

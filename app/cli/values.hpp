#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <string_view>

#include "render/image.hpp"
#include "render/region.hpp"
#include "render/voxel_type.hpp"

// The values that options take. Each parser throws UsageError with an example of the right form.
namespace pitchlight::cli {

std::uint64_t parse_count(std::string_view text);      // 512
std::uint64_t parse_byte_size(std::string_view text);  // 512, 64MiB, 1.5GB
double parse_number(std::string_view text);            // -0.5
Size3 parse_size(std::string_view text);               // 61x50x40 or 61,50,40
glm::dvec3 parse_vector(std::string_view text);        // 1,0,-2.5
ImageSize parse_image_size(std::string_view text);     // 1920x1080
VoxelType parse_voxel_type(std::string_view text);     // uint16

}  // namespace pitchlight::cli

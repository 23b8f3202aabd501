#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "render/base/image.hpp"
#include "render/base/region.hpp"
#include "render/base/value_range.hpp"
#include "render/volume/voxel_type.hpp"

// The values that options take. Each parser throws UsageError with an example of the right form.
namespace pitchlight::cli {

[[noreturn]] void refuse_value(std::string_view text, std::string_view wanted);

std::uint64_t parse_count(std::string_view text);      // 512
std::uint64_t parse_byte_size(std::string_view text);  // 512, 64MiB, 1.5GB
double parse_number(std::string_view text);            // -0.5
Size3 parse_size(std::string_view text);               // 61x50x40 or 61,50,40
glm::dvec3 parse_vector(std::string_view text);        // 1,0,-2.5
ImageSize parse_image_size(std::string_view text);     // 1920x1080
VoxelType parse_voxel_type(std::string_view text);     // uint16
glm::dvec2 parse_pair(std::string_view text);          // -40,35
glm::dvec3 parse_colour(std::string_view text);        // green, #33ff4d or 0.2,1,0.3
ValueRange parse_range(std::string_view text);         // 200:4000, or 200: for no upper limit
ValueRange parse_closed_range(std::string_view text);  // 200:4000, and rising

double parse_number_in(std::string_view text, double least, double most);
std::uint64_t parse_count_in(std::string_view text, std::uint64_t least, std::uint64_t most);

// Lengths, each of which may have a unit: 5,0,-2mm or 40um,40um,0.1mm. One at the end holds for those with
// none.
struct Lengths {
  std::vector<double> values;  // In millimetres, if they name a unit.
  bool name_a_unit = false;

  glm::dvec3 point(std::size_t first = 0) const {
    return {values.at(first), values.at(first + 1), values.at(first + 2)};
  }
};

Lengths parse_lengths(std::string_view text, std::size_t count);

// The pieces between commas, without the blanks around them. Empty ones count.
std::vector<std::string> parse_items(std::string_view text);

}  // namespace pitchlight::cli

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "io/volume/formats/vtk_xml/xml_file.hpp"
#include "render/base/progress.hpp"
#include "render/volume/voxel_type.hpp"

// The values of a DataArray element, in each of the ways in which VTK writes them.
namespace pitchlight::io::vtk {

// Bits count as uint8. Empty for what is not numbers, such as strings.
std::optional<VoxelType> type_of(pugi::xml_node array);

// Where the array's `bytes` lie in the file, if they are there as they are in memory.
std::optional<std::uint64_t> plain_offset(const XmlFile& file, pugi::xml_node array, std::uint64_t bytes);

// Fills `out` with values of type_of(array) in `order`. Throws InputError unless there are just so many.
void read_array(const XmlFile& file, pugi::xml_node array, std::endian order, std::span<std::byte> out,
                const Progress& progress);

}  // namespace pitchlight::io::vtk

#pragma once

#include <vector>

#include "io/volume/formats/vtk/contents.hpp"

// What VTK's legacy and XML formats share: which arrays make the volume, and where it lies.
namespace pitchlight::io::vtk {

using Chosen = std::vector<const Array*>;  // The channels, in order.

// The array that `input` asks for, or else the obvious ones. There must be some. It gives each its own name.
Chosen choose_arrays(Contents& contents, const Input& input);

// All but the byte order and the plan for the data.
Header describe(const Contents& contents, const Chosen& chosen, const Input& input);

// VTK's own arrays, such as the one that marks ghost cells.
bool is_bookkeeping(std::string_view name);

[[noreturn]] void refuse_data_set(std::string_view kind, const std::filesystem::path& path);

}  // namespace pitchlight::io::vtk

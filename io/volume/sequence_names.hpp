#pragma once

#include <string>
#include <vector>

#include "io/base/folder.hpp"

// Finds the steps of a numbered sequence by their names. A step is a file, or a folder of slices.
namespace pitchlight::io {

struct StepFiles {
  std::string pattern;         // "flow_#.vtk"
  Paths steps;                 // In the order of their numbers.
  std::filesystem::path list;  // The file that names the steps, where one does.
};

// Leaves the headers of pairs such as flow_7.mhd and flow_7.raw.
void drop_data_files(Paths& paths);

// A folder, or a file that ends as one volume does. Pictures, lists and archives open, but do not count.
bool named_as_volume(const std::filesystem::path& path);

// Nothing has this name, and it holds #, * or a printf number such as %04d.
bool is_sequence_pattern(const std::filesystem::path& path);
StepFiles steps_matching(const std::filesystem::path& pattern);

// The steps whose names differ from that of `member` in the number that counts time.
StepFiles steps_around(const std::filesystem::path& member);

// Every run of two or more. Unless `any_name`, files must end as volumes do.
std::vector<StepFiles> sequences_in(const std::filesystem::path& folder, bool any_name);

}  // namespace pitchlight::io

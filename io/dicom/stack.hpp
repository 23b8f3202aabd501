#pragma once

#include "io/data/stored_volume.hpp"
#include "io/dicom/planes.hpp"
#include "io/open_volume.hpp"

namespace pitchlight::io::dicom {

// The parallel planes of one series.
struct Stack {
  SeriesSummary summary;
  std::vector<std::vector<Plane>> slices;  // In order along the normal; within each, in order of time.
};

// Parts the planes of one series by their orientation, and puts each part in order. Ids are left empty.
std::vector<Stack> make_stacks(const std::vector<Plane>& planes);

// Checks that the slices make one even grid, and opens it. Where they do not, throws NeedsSeries with the
// evenly spaced runs, whose ids are the stack's, a colon and a number; `run` is such a number, or empty.
StoredVolume open_stack(const Stack& stack, std::string_view run, const std::filesystem::path& path,
                        const Progress& progress);

}  // namespace pitchlight::io::dicom

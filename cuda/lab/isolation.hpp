#pragma once

#include <filesystem>

#include "cuda/lab/experiment.hpp"

// Experiments that can crash, or poison the CUDA context, are handed to another copy of the program.
namespace pitchlight::lab {

inline constexpr const char* child_flag = "--child";

// Starts `program lab --child`. A child that is killed by a signal is an outcome; any other failure throws.
Outcome run_in_child(const std::filesystem::path& program, const Experiment& experiment, const Voxels& volume,
                     int device);

// The child's side: takes the experiment from standard input and writes the outcome to standard output.
void serve_parent();

}  // namespace pitchlight::lab

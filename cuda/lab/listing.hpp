#pragma once

#include "cuda/lab/catalogue.hpp"

// Experiments as the CUDA C++ that would do them.
namespace pitchlight::lab {

using Lines = std::vector<std::string>;

// One member to a line, so that comparing two listings marks members.
struct Listing {
  Lines declarations;  // Of what the rest uses. A whole program has the definitions instead.
  Lines allocations, steps, texture;
  Lines
      fetch;  // In the kernel, for voxel (i, j, k). Like `texture`, empty unless the last buffer is an array.

  Lines all() const;
};

Listing listing_of(const Experiment& experiment);

std::string buffer_name(const Experiment& experiment, std::size_t buffer);
std::string channel_type_name(Format format);  // unsigned char

struct ComparedLine {
  std::string tried, right;  // Either is empty where only the other has a line.

  bool differs() const { return tried != right; }
};

// The two forms of a case side by side. Where there is only one, both columns hold it.
std::vector<ComparedLine> compare_listings(const Case& chosen);

// A whole program for nvcc, which fills a volume, does the experiment and counts the wrong voxels.
std::string program_of(const Experiment& experiment);

}  // namespace pitchlight::lab

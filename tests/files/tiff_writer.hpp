#pragma once

#include <tiffio.h>

#include "tests/files/phantom.hpp"

namespace pitchlight::testing {

struct Page {
  std::string pixels;  // In the host's byte order.
  std::uint32_t width = 3, height = 2;
  std::uint16_t bits = 16, samples = 1;
  bool planar = false, thumbnail = false;
  std::string description;                     // In place of the style's.
  int unwritten_tile = -1, corrupt_tile = -1;  // Or strip.
  std::vector<Page> copies;                    // In sub-directories.
};

struct Style {
  const char* mode = "w";
  std::uint16_t compression = COMPRESSION_NONE;
  bool tiled = false;
  std::string description;
  float resolution = 72;
  std::uint16_t orientation = ORIENTATION_TOPLEFT;
  std::string lsm_record;
  std::vector<std::string> imagej_record;  // Its parts.
};

void write_tiff(const std::filesystem::path& path, const std::vector<Page>& pages, const Style& style);

std::vector<Page> pages_of(const Phantom& phantom);

}  // namespace pitchlight::testing

#pragma once

#include <bit>
#include <string>
#include <vector>

#include "tests/files/phantom.hpp"

namespace pitchlight::testing {

// Spells arrays as VTK's XML writers do.
struct VtkXmlWriter {
  enum class Form { ascii, base64, appended_base64, appended_raw };

  Form form = Form::ascii;
  std::string compressor;  // "ZLib", "LZ4", "LZMA" or none.
  bool wide_counts = false;
  std::endian order = std::endian::little;
  std::string appended;

  // A DataArray of Int16 or Float32.
  std::string array(const std::string& name, const std::vector<double>& values,
                    VoxelType type = VoxelType::int16, int components = 1);

  std::string file(const std::string& type, const std::string& attributes, const std::string& pieces) const;

  std::string image(const Phantom& phantom);  // A whole file.
};

std::string vtk_piece(const std::string& extent, const std::string& content);

// Each form with each compressor, width of counts and byte order.
std::vector<VtkXmlWriter> every_vtk_encoding();

}  // namespace pitchlight::testing

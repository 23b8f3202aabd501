#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "tests/files/phantom.hpp"

namespace pitchlight::testing {

struct Hdf5Filter {
  int id = 0;
  std::vector<unsigned> settings;
};

inline const Hdf5Filter hdf5_deflate{1, {4}}, hdf5_shuffle{2}, hdf5_fletcher32{3};

struct Hdf5Array {
  std::vector<std::uint64_t> shape;
  std::vector<double> values;  // None leaves it unwritten.
  std::vector<std::uint64_t> chunk;
  std::vector<Hdf5Filter> filters;
  VoxelType type = VoxelType::int16;
  std::endian order = std::endian::little;
  double fill = 0;
  std::string external_file;  // Holds its values.
  std::string virtual_file;   // Holds a data set of the same name, which this one stands for.
};

// The file is whole once this is destroyed. Groups are made as names need them.
class Hdf5Writer {
 public:
  explicit Hdf5Writer(const std::filesystem::path& path, std::uint64_t user_block_bytes = 0);
  ~Hdf5Writer();
  Hdf5Writer(const Hdf5Writer&) = delete;
  Hdf5Writer& operator=(const Hdf5Writer&) = delete;

  Hdf5Writer& add(const std::string& name, const Hdf5Array& array);
  Hdf5Writer& stored_chunk(const std::string& name, const std::vector<std::uint64_t>& origin,
                           const std::string& bytes);
  Hdf5Writer& link(const std::string& name, const std::string& target, const std::string& other_file = "");

  Hdf5Writer& numbers(const std::string& object, const std::string& name, const std::vector<double>& values);
  Hdf5Writer& texts(const std::string& object, const std::string& name,
                    const std::vector<std::string>& values);
  // As Imaris writes a text.
  Hdf5Writer& letters(const std::string& object, const std::string& name, const std::string& text);

 private:
  void attribute(const std::string& object, const std::string& name, std::int64_t type, std::uint64_t count,
                 const void* values) const;

  std::int64_t file_ = -1, links_ = -1;
};

// 13x9x7 voxels of 2, 3 and 5 µm, with two channels and time points, in chunks of 8x4x4, and a level of
// 6x4x7. Each data set counts up from imaris_start().
void write_imaris(Hdf5Writer& file, const std::string& suffix = "");
double imaris_start(int level, int step, int channel);

}  // namespace pitchlight::testing

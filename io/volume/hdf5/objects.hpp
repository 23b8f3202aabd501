#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "io/volume/data/stored_type.hpp"

// What an HDF5 file holds, as plain values.
namespace pitchlight::io::hdf5 {

inline constexpr std::size_t max_listed_objects = 1 << 15;

struct Attribute {
  std::vector<std::string> texts;
  std::vector<double> numbers;
};

struct DataSet {
  std::vector<std::uint64_t> shape, chunk;  // The second is empty where it is not stored in chunks.
  StoredType type{.bytes = 0};              // Of no bytes where the values are not plain numbers.
  bool big_endian = false;
  std::uint64_t offset = 0;     // In the file, of values that lie there as they are. Otherwise 0.
  bool library_decodes = true;  // libhdf5 has all of its filters.
  std::string fault;            // Why its values cannot be read, as the rest of a sentence.
};

struct Object {
  enum class Kind { missing, group, data_set, external_link, unreadable };

  Kind kind = Kind::missing;
  std::string name;  // Its path in the file.
  std::map<std::string, Attribute> attributes;
  std::vector<std::string> members;  // Of a group.
  DataSet data;
};

// By their registered numbers.
enum class FilterId : std::uint32_t {
  deflate = 1,
  shuffle = 2,
  fletcher32 = 3,
  lzf = 32000,
  blosc = 32001,
  lz4 = 32004,
  bitshuffle = 32008,
  zstd = 32015
};

// Those that are undone by the reader itself.
inline constexpr std::array own_filters{FilterId::deflate, FilterId::shuffle,   FilterId::fletcher32,
                                        FilterId::lzf,     FilterId::blosc,     FilterId::lz4,
                                        FilterId::zstd,    FilterId::bitshuffle};

struct Filter {
  FilterId id{};
  std::array<std::uint32_t, 5> settings{};
};

}  // namespace pitchlight::io::hdf5

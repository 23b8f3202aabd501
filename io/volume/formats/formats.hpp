#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/volume/data/data_plan.hpp"
#include "io/volume/data/decompress.hpp"

// The formats that are one header and plain arrays of voxels. Each reader returns nothing for a file that is
// not its own, and throws InputError for one of its own that is damaged.
namespace pitchlight::io {

// A file and its first bytes, seen through gzip or bzip2.
struct Input {
  explicit Input(const std::filesystem::path& file_path, std::string wanted_series = {});

  // The plan for voxels that follow `offset` bytes into this same file.
  DataPlan data_after(std::uint64_t offset) const;

  // Refuses a text header that went on to `end`, if that is only where `head` stops.
  void check_header_end(std::uint64_t end) const;

  std::filesystem::path path;
  std::string series;      // The array to read, where the file names several. Empty for the obvious one.
  std::uint64_t size = 0;  // On disk.
  std::optional<Compression> compression;  // Of the whole file.
  std::string head;                        // Up to max_header_bytes.
};

// What a binary header means by the number that it gives as the type of its voxels.
struct CodedType {
  int code;
  StoredType type;
  std::uint64_t components = 1;
};

std::optional<Header> read_dat(const Input& input);
std::optional<Header> read_metaimage(const Input& input);
std::optional<Header> read_mgh(const Input& input);
std::optional<Header> read_mrc(const Input& input);
std::optional<Header> read_nifti(const Input& input);
std::optional<Header> read_npy(const Input& input);
std::optional<Header> read_nrrd(const Input& input);
std::optional<Header> read_vtk(const Input& input);

// Of a .npy that begins with `head`, wherever it lies. The plan has only the bytes to skip.
Header describe_npy(std::string_view head, const std::filesystem::path& path);

// Tries them all.
std::optional<Header> read_header(const Input& input);

// The header in the same folder that has `data` among its data files.
std::optional<std::filesystem::path> find_header_of(const std::filesystem::path& data);

// Refuses what is not a whole number from 0 up. StoredVolume::set_packed applies the limits.
std::uint64_t as_count(double number, const std::filesystem::path& path);

}  // namespace pitchlight::io

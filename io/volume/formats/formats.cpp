#include "io/volume/formats/formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/base/folder.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/compressed_file.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io {
namespace {

// Every format that is compressed whole has a short header, and more would be inflated for nothing.
constexpr std::uint64_t max_compressed_header_bytes = std::uint64_t{16} << 10;

constexpr std::uint64_t usual_header_bytes = std::uint64_t{1} << 20;

bool describes(const std::filesystem::path& candidate, const std::filesystem::path& data) {
  const auto header = read_header(Input(candidate));
  return header && std::ranges::any_of(header->data.files, [&](const std::filesystem::path& file) {
           std::error_code ignored;
           return std::filesystem::equivalent(file, data, ignored);
         });
}

}  // namespace

Input::Input(const std::filesystem::path& file_path, std::string wanted_series)
    : path(file_path), series(std::move(wanted_series)) {
  const File file(path);
  size = file.size();
  if (size == 0) refuse(path, "The file is empty (0 bytes).");
  compression = compression_of(file);
  if (!compression) {
    head = file.text(0, usual_header_bytes);
    if (head.find('\0') == std::string::npos) head = file.text(0, max_header_bytes);  // It may be text still.
    return;
  }
  head = start_of_content(file, max_compressed_header_bytes);
}

DataPlan Input::data_after(std::uint64_t offset) const {
  const Encoding compressed = compression == Compression::bzip2 ? Encoding::bzip2 : Encoding::deflate;
  return {.files = {path}, .encoding = compression ? compressed : Encoding::raw, .byte_skip = offset};
}

void Input::check_header_end(std::uint64_t end) const {
  if (end < head.size() || head.size() == size) return;
  refuse(path, head.size() == max_header_bytes
                   ? fmt::format("The header is longer than the limit of {}.", binary_size(max_header_bytes))
                   : "The header does not end before binary data begins.");
}

std::optional<Header> read_header(const Input& input) {
  // A .dat may also be 16-bit voxels, which only a byte order mark tells from text.
  const std::string extension = extension_of(input.path);
  const bool marked = input.head.starts_with("\xff\xfe") || input.head.starts_with("\xfe\xff");
  if (is_one_of(extension, ".nrrd .nhdr .mhd .mha .vtk") || (extension == ".dat" && marked))
    refuse_wide_text(input.head, input.path);
  // Those with a signature come first.
  for (const auto read :
       {read_nrrd, read_npy, read_vtk, read_nifti, read_mrc, read_mgh, read_metaimage, read_dat}) {
    if (auto header = read(input)) return header;
  }
  return std::nullopt;
}

std::optional<std::filesystem::path> find_header_of(const std::filesystem::path& data) {
  const auto is_namesake = [&](const std::filesystem::path& file) {
    const std::string stem = lower_case(stem_of(file));
    return stem == lower_case(stem_of(data)) || stem == lower_case(data.filename().string());
  };
  Paths candidates = files_in(folder_of(data));
  std::erase_if(candidates, [&](const std::filesystem::path& file) {
    std::error_code unreadable;
    return !is_one_of(extension_of(file), ".nhdr .mhd .dat .hdr") || file.filename() == data.filename() ||
           std::filesystem::file_size(file, unreadable) > max_header_bytes;
  });
  std::ranges::stable_partition(candidates, is_namesake);
  for (const auto& candidate : candidates) {
    try {
      if (describes(candidate, data)) return candidate;
    } catch (const InputError&) {
      // A damaged header is worth reporting only where it seems to be this file's.
      if (is_namesake(candidate)) throw;
    }
  }
  return std::nullopt;
}

std::uint64_t as_count(double number, const std::filesystem::path& path) {
  if (!(number >= 0 && number < 0x1p63 && number == std::floor(number))) {
    refuse(path, fmt::format("The header gives {} as a size or an offset, which is impossible.", number));
  }
  return static_cast<std::uint64_t>(number);
}

}  // namespace pitchlight::io

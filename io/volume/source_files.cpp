#include "io/volume/source_files.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <vector>

#include "io/base/folder.hpp"
#include "io/base/text.hpp"
#include "io/volume/formats/formats.hpp"
#include "io/volume/open_volume.hpp"
#include "io/volume/sequence.hpp"
#include "io/volume/slices/picture_stack.hpp"
#include "render/base/errors.hpp"

namespace pitchlight {
namespace {

namespace fs = std::filesystem;

using Identity = std::pair<dev_t, ino_t>;

std::optional<Identity> identity_of(const fs::path& path) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0) return std::nullopt;
  return Identity(facts.st_dev, facts.st_ino);
}

// A sequence knows a step only by its header or its folder, and opening every step could take minutes.
void add_files_of_step(const fs::path& step, std::vector<fs::path>& files) {
  try {
    if (std::error_code unreadable; is_directory(step, unreadable)) {
      std::ranges::copy(io::PictureFolder(step).slices(), std::back_inserter(files));
      for (const fs::path& file : io::files_in(step)) {
        if (io::is_one_of(io::extension_of(file), ".png .mp4 .gif .json")) continue;
        files.push_back(file);
        if (io::is_one_of(io::extension_of(file), ".nhdr .mhd")) add_files_of_step(file, files);
      }
    } else if (const auto header = io::read_header(io::Input(step))) {
      files.insert(files.end(), header->data.files.begin(), header->data.files.end());
    }
  } catch (const InputError&) {
    return;  // A damaged step is reported when it is drawn.
  }
}

}  // namespace

std::vector<fs::path> all_files_of(const VolumeSource& source) {
  std::vector<fs::path> files = files_of(source);
  if (dynamic_cast<const io::SequenceSource*>(&source.origin()) != nullptr) {
    for (const fs::path& step : files_of(source)) add_files_of_step(step, files);
  }
  return files;
}

std::optional<fs::path> find_file_of(const VolumeSource& source, std::span<const fs::path> paths) {
  std::map<Identity, fs::path> existing;
  for (const fs::path& path : paths) {
    if (const auto identity = identity_of(path)) existing.emplace(*identity, path);
  }
  if (existing.empty()) return std::nullopt;
  for (const fs::path& file : all_files_of(source)) {
    const auto identity = identity_of(file);
    if (identity && existing.contains(*identity)) return existing.at(*identity);
  }
  return std::nullopt;
}

}  // namespace pitchlight

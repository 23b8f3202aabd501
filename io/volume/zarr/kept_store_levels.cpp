#include "io/volume/zarr/kept_store_levels.hpp"

#include <fmt/core.h>

#include <future>

#include "io/base/folder.hpp"
#include "io/base/limits.hpp"
#include "io/volume/kept_levels.hpp"

namespace pitchlight::io::zarr {
namespace {

namespace fs = std::filesystem;

// Any chunk may have been written since, so each is looked at, though not read. Empty where they are too
// many.
std::string identity_of_all(const Paths& documents, const Paths& arrays) {
  Paths files = documents;
  for (const fs::path& folder : arrays) {
    std::error_code unreadable;
    for (fs::recursive_directory_iterator entry(folder, unreadable), end; !unreadable && entry != end;
         entry.increment(unreadable)) {
      if (files.size() == max_folder_files / 4) return "";
      files.push_back(entry->path());
    }
    if (unreadable) return "";
  }
  return identity_of(files, {});
}

}  // namespace

std::shared_ptr<LevelStore> kept_levels_of(const Store& store, const Image& image,
                                           const OpenOptions& options) {
  constexpr std::uint64_t quickly_built_bytes = 256 << 20;
  const ArrayMetadata& coarsest = image.levels.back().array->metadata();
  const std::uint64_t bytes =
      product_of(coarsest.shape) * coarsest.type.bytes / image.info.channels / image.info.frames;
  if (!store.is_local() || bytes <= quickly_built_bytes) return nullptr;
  Paths documents, arrays;
  for (const std::string& key : image.documents) documents.push_back(store.place_of(key));
  for (const ImageLevel& level : image.levels) arrays.push_back(store.place_of(level.array->key()));
  // It is put off until a level is wanted, so that opening reads only metadata.
  const auto identity = std::async(std::launch::deferred, identity_of_all, documents, arrays).share();
  return level_store_by_step([identity, options](std::uint64_t frame) {
    OpenOptions step = options;
    step.series += fmt::format(" {} {}", identity.get(), frame);
    return identity.get().empty() ? nullptr : level_store_for({}, step);
  });
}

}  // namespace pitchlight::io::zarr

#include "io/volume/kept_levels.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <mutex>
#include <random>
#include <string>

#include "io/base/disk_cache.hpp"

namespace pitchlight::io {
namespace {

// Raise it when pooling changes, or when a reader comes to give other values for the same file.
constexpr int levels_version = 1;

DiskCache& kept_levels() {
  constexpr std::uint64_t most_bytes = std::uint64_t{32} << 30;
  static DiskCache cache(user_cache_folder("levels"), most_bytes);
  return cache;
}

// A program can set the time of modification back, but not the time of change.
std::string state_of(const std::filesystem::path& file) {
  struct stat facts{};
  stat(file.c_str(), &facts);  // One that has gone is all zeros.
  return fmt::format(" {} {} {}.{} {}.{}", facts.st_ino, facts.st_size, facts.st_mtim.tv_sec,
                     facts.st_mtim.tv_nsec, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec);
}

// A sum, since a folder is listed in no fixed order. A file that is renamed changes its folder.
std::uint64_t hash_of_files_below(const std::filesystem::path& folder) {
  std::uint64_t sum = 0;
  const auto add = [&](const std::filesystem::path& file) {
    const std::string state = state_of(file);
    sum += XXH3_64bits(state.data(), state.size());
  };
  add(folder);
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator file(folder, error), end; !error && file != end;
       file.increment(error))
    add(file->path());
  return error ? std::random_device()() : sum;
}

class KeptLevels final : public LevelStore {
 public:
  explicit KeptLevels(const std::string& identity, std::filesystem::path chunks = {})
      : identity_(fmt::format("version {} {} ", levels_version, identity)), chunks_(std::move(chunks)) {}

  std::uint64_t capacity() override { return kept_levels().capacity(); }

  std::optional<std::vector<std::byte>> load(Selection selection, const std::string& name) override {
    return kept_levels().load(key_of(selection, name));
  }

  bool save(Selection selection, const std::string& name, std::span<const std::byte> content) override {
    return kept_levels().save(key_of(selection, name), content);
  }

 private:
  std::string key_of(Selection selection, const std::string& name) {
    std::call_once(chunks_seen_, [this] {
      if (!chunks_.empty()) identity_ += fmt::format("{} ", hash_of_files_below(chunks_));
    });
    return identity_ + level_key(selection, name);
  }

  std::string identity_;
  std::filesystem::path chunks_;
  std::once_flag chunks_seen_;
};

class LevelsByStep final : public LevelStore {
 public:
  explicit LevelsByStep(StoreOfStep store_of) : store_of_(std::move(store_of)) {}

  std::uint64_t capacity() override { return kept_levels().capacity(); }

  std::optional<std::vector<std::byte>> load(Selection selection, const std::string& name) override {
    const std::shared_ptr<LevelStore> store = store_of_(selection.frame);
    return store ? store->load({selection.channel, 0}, name) : std::nullopt;
  }

  bool save(Selection selection, const std::string& name, std::span<const std::byte> content) override {
    const std::shared_ptr<LevelStore> store = store_of_(selection.frame);
    return store && store->save({selection.channel, 0}, name, content);
  }

 private:
  StoreOfStep store_of_;
};

// The spacing is left out, since it changes no voxel.
std::string describe(const OpenOptions& options) {
  const RawOptions& raw = options.raw;
  std::string text =
      fmt::format("{} {} {} {} {}", options.series, options.axes, to_string(raw.size.value_or(Size3())),
                  raw.type ? name_of(*raw.type) : "-", raw.endian ? static_cast<int>(*raw.endian) : 0);
  for (const auto& number : {raw.offset, raw.trailer, raw.channels, raw.row_pitch, raw.slice_pitch})
    text += number ? fmt::format(" {}", *number) : " -";
  return text;
}

}  // namespace

std::string identity_of(std::span<const std::filesystem::path> files, const OpenOptions& options,
                        const std::string& more) {
  std::string text = describe(options) + more;
  // A name can hold a layout.
  for (const std::filesystem::path& file : files) text += "\n" + file.filename().string() + state_of(file);
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::shared_ptr<LevelStore> level_store_for(std::span<const std::filesystem::path> files,
                                            const OpenOptions& options) {
  return std::make_shared<KeptLevels>(identity_of(files, options));
}

std::shared_ptr<LevelStore> level_store_for(std::span<const std::filesystem::path> files,
                                            const OpenOptions& options, const std::filesystem::path& chunks) {
  return std::make_shared<KeptLevels>(identity_of(files, options), chunks);
}

std::shared_ptr<LevelStore> level_store_by_step(StoreOfStep store_of) {
  return std::make_shared<LevelsByStep>(std::move(store_of));
}

}  // namespace pitchlight::io

#include "io/volume/kept_levels.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <xxhash.h>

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

class KeptLevels final : public LevelStore {
 public:
  explicit KeptLevels(std::string identity) : identity_(std::move(identity)) {}

  std::uint64_t capacity() override { return kept_levels().capacity(); }

  std::optional<std::vector<std::byte>> load(Selection selection, const std::string& name) override {
    return kept_levels().load(identity_ + level_key(selection, name));
  }

  bool save(Selection selection, const std::string& name, std::span<const std::byte> content) override {
    return kept_levels().save(identity_ + level_key(selection, name), content);
  }

 private:
  std::string identity_;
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

std::string identity_of(std::span<const std::filesystem::path> files, const OpenOptions& options) {
  std::string text = describe(options);
  for (const std::filesystem::path& file : files) {
    struct stat facts{};
    stat(file.c_str(), &facts);  // One that has gone is all zeros.
    // A program can set the time of modification back, but not the time of change. A name can hold a layout.
    text +=
        fmt::format("\n{} {} {} {}.{} {}.{}", file.filename().string(), facts.st_ino, facts.st_size,
                    facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec);
  }
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::shared_ptr<LevelStore> level_store_for(std::span<const std::filesystem::path> files,
                                            const OpenOptions& options) {
  return std::make_shared<KeptLevels>(
      fmt::format("version {} {} ", levels_version, identity_of(files, options)));
}

std::shared_ptr<LevelStore> level_store_by_step(StoreOfStep store_of) {
  return std::make_shared<LevelsByStep>(std::move(store_of));
}

}  // namespace pitchlight::io

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <list>
#include <mutex>
#include <utility>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/bytes.hpp"
#include "io/volume/zarr/store.hpp"

namespace pitchlight::io::zarr {
namespace {

namespace fs = std::filesystem;

// The shards that were read last, of all stores together, since a process has few descriptors.
class OpenShards {
 public:
  static OpenShards& shared() {
    static auto* const shards = new OpenShards;  // A store in a static variable may outlast any other.
    return *shards;
  }

  std::shared_ptr<const File> find(const Store* store, const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(
        shards_, [&](const Shard& shard) { return shard.store == store && shard.key == key; });
    if (found == shards_.end()) return nullptr;
    shards_.splice(shards_.begin(), shards_, found);
    return found->file;
  }

  void add(const Store* store, const std::string& key, std::shared_ptr<const File> file) {
    constexpr std::size_t most_open = 128;
    std::shared_ptr<const File> closed_after_unlocking;
    const std::scoped_lock lock(mutex_);
    shards_.push_front({store, key, std::move(file)});
    if (shards_.size() <= most_open) return;
    closed_after_unlocking = std::move(shards_.back().file);
    shards_.pop_back();
  }

  void close(const Store* store) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(shards_, [&](const Shard& shard) { return shard.store == store; });
  }

 private:
  struct Shard {
    const Store* store;
    std::string key;
    std::shared_ptr<const File> file;
  };

  std::mutex mutex_;
  std::list<Shard> shards_;  // The most recently read first.
};

class FolderStore final : public Store {
 public:
  explicit FolderStore(fs::path folder) : folder_(std::move(folder)) {}
  FolderStore(const FolderStore&) = delete;
  FolderStore& operator=(const FolderStore&) = delete;
  ~FolderStore() override { OpenShards::shared().close(this); }

  std::optional<std::span<std::byte>> read(const std::string& key, Piece piece, const Room& room,
                                           const std::stop_token& /*stop*/) const override {
    std::shared_ptr<const File> file = piece.is_partial() ? OpenShards::shared().find(this, key) : nullptr;
    if (!file) {
      try {
        file = std::make_shared<File>(place_of(key));
      } catch (const InputError&) {
        if (is_known_absent(key)) return std::nullopt;
        throw;
      }
      if (piece.is_partial()) OpenShards::shared().add(this, key, file);
    }
    const Piece range = within(key, piece, file->size());
    const std::span<std::byte> bytes = room(range.length);
    file->read(range.offset, bytes);
    return bytes;
  }

  // A link to nothing is data that has yet to be fetched, which is not the same as none.
  bool is_known_absent(const std::string& key) const override {
    struct stat status{};
    if (lstat(place_of(key).c_str(), &status) == 0 || errno != ENOENT) return false;
    if (stat(folder_.c_str(), &status) != 0) refuse(place_of(key), "The store is no longer there.");
    return true;
  }

  fs::path place_of(std::string_view key) const override { return key.empty() ? folder_ : folder_ / key; }
  bool is_local() const override { return true; }

  std::vector<std::string> folders_in(const std::string& key) const override {
    std::vector<std::string> names;
    std::error_code unreadable, skipped;
    for (fs::directory_iterator entry(place_of(key), unreadable);
         !unreadable && entry != fs::directory_iterator() && names.size() < max_folder_files;
         entry.increment(unreadable)) {
      const std::string name = entry->path().filename();
      if (entry->is_directory(skipped) && !name.starts_with('.') && !links_outside(key_in(key, name)))
        names.push_back(name);
    }
    std::ranges::sort(names, natural_less);
    return names;
  }

 private:
  bool links_outside(const std::string& key) const override {
    std::error_code reported_on_reading;
    const fs::path root = canonical(folder_, reported_on_reading),
                   real = canonical(place_of(key), reported_on_reading);
    return !real.empty() && std::ranges::mismatch(root, real).in1 != root.end();
  }

  fs::path folder_;
};

}  // namespace

std::shared_ptr<const Store> folder_store(const fs::path& folder) {
  return std::make_shared<FolderStore>(folder);
}

}  // namespace pitchlight::io::zarr

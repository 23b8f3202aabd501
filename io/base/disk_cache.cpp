#include "io/base/disk_cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <utility>

#include "io/base/user_folders.hpp"
#include "os/process.hpp"
#include "render/base/region.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t disk_block_bytes = 4096;
constexpr std::uint64_t max_entry_bytes = std::uint64_t{1} << 30;
// The folder is surveyed, and this much room made, each time one part in this many has been written.
constexpr std::uint64_t parts_between_trims = 16;

struct Heading {
  std::array<char, 8> mark{'P', 'L', 'C', 'A', 'C', 'H', 'E', '1'};  // It ends with the version.
  std::uint64_t checksum = 0;

  bool operator==(const Heading&) const = default;
};

Heading heading_of(std::string_view key, std::span<const std::byte> content) {
  return {.checksum =
              XXH3_64bits_withSeed(content.data(), content.size(), XXH3_64bits(key.data(), key.size()))};
}

struct Entry {
  std::pair<time_t, long> used;
  std::uint64_t bytes = 0;
  std::string path;
};

// With what a killed process left half written, which thus goes in its turn.
std::vector<Entry> entries_in(const fs::path& folder) {
  std::vector<Entry> entries;
  for (int group = 0; group < 256; ++group) {
    std::error_code error;
    for (fs::directory_iterator file(folder / fmt::format("{:02x}", group), error), end;
         !error && file != end; file.increment(error)) {
      struct stat facts{};
      if (lstat(file->path().c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) continue;
      entries.push_back({{facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec},
                         round_up(facts.st_size, disk_block_bytes),
                         file->path().string()});
    }
  }
  return entries;
}

}  // namespace

fs::path user_cache_folder(const fs::path& name) {
  const fs::path all = user_folder("XDG_CACHE_HOME", ".cache");
  return all.empty() ? all : all / name;
}

DiskCache::DiskCache(fs::path folder, std::uint64_t most_bytes)
    : folder_(std::move(folder)), most_bytes_(most_bytes) {}

std::uint64_t DiskCache::capacity() {
  std::call_once(first_trim_, [this] { trim(); });
  return capacity_;
}

fs::path DiskCache::path_of(std::string_view key) const {
  const XXH128_hash_t hash = XXH3_128bits(key.data(), key.size());
  return folder_ / fmt::format("{:02x}/{:016x}{:016x}", hash.high64 >> 56, hash.high64, hash.low64);
}

std::optional<std::vector<std::byte>> DiskCache::load(std::string_view key) const {
  if (folder_.empty()) return std::nullopt;
  const Descriptor file(open(path_of(key).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW));
  struct stat facts{};
  if (file.get() < 0 || fstat(file.get(), &facts) != 0) return std::nullopt;
  const auto bytes = static_cast<std::uint64_t>(facts.st_size);
  if (bytes < sizeof(Heading) || bytes - sizeof(Heading) > max_entry_bytes) return std::nullopt;
  Heading heading;
  std::vector<std::byte> content(bytes - sizeof heading);
  const std::array parts{iovec{&heading, sizeof heading}, iovec{content.data(), content.size()}};
  if (readv(file.get(), parts.data(), parts.size()) != facts.st_size || heading != heading_of(key, content))
    return std::nullopt;
  futimens(file.get(), nullptr);
  return content;
}

std::shared_lock<std::shared_mutex> DiskCache::make_room(std::uint64_t bytes) {
  while (true) {
    const std::uint64_t room = capacity() / parts_between_trims;
    if (bytes > room) return {};
    if (std::shared_lock saving(trimming_); saved_since_trim_.fetch_add(bytes) + bytes <= room) return saving;
    const std::scoped_lock alone(trimming_);
    if (saved_since_trim_ > room) trim();
  }
}

// It does not wait for the disk: after a power cut, the checksum tells.
bool DiskCache::save(std::string_view key, std::span<const std::byte> content) {
  if (content.size() > max_entry_bytes) return false;
  const std::uint64_t bytes = sizeof(Heading) + content.size();
  const std::shared_lock saving = make_room(round_up(bytes, disk_block_bytes));
  if (!saving) return false;
  const fs::path path = path_of(key);
  if (access(path.parent_path().c_str(), F_OK) != 0) create_private_folders(path.parent_path());
  std::string temporary = path.string() + ".XXXXXX";
  const Descriptor file(mkostemp(temporary.data(), O_CLOEXEC));
  if (file.get() < 0) return false;
  Heading heading = heading_of(key, content);
  const std::array parts{iovec{&heading, sizeof heading}, iovec{const_cast<std::byte*>(content.data()),
                                                                content.size()}};  // NOLINT(*-const-cast)
  const bool saved = std::cmp_equal(writev(file.get(), parts.data(), parts.size()), bytes) &&
                     rename(temporary.c_str(), path.c_str()) == 0;
  if (!saved) unlink(temporary.c_str());
  return saved;
}

void DiskCache::trim() {
  if (folder_.empty()) return;
  create_private_folders(folder_);
  std::vector<Entry> entries = entries_in(folder_);
  std::uint64_t held = 0;
  for (const Entry& entry : entries) held += entry.bytes;
  std::error_code unknown;
  const std::uint64_t free = space(folder_, unknown).available;
  const bool usable = !unknown && access(folder_.c_str(), W_OK | X_OK) == 0;
  capacity_ = usable ? std::min(most_bytes_, (free + held) / 4) : 0;
  std::ranges::sort(entries, {}, &Entry::used);
  for (const Entry& entry : entries) {
    if (!usable || held <= capacity_ - capacity_ / parts_between_trims) break;
    unlink(entry.path.c_str());
    held -= entry.bytes;
  }
  saved_since_trim_ = 0;
}

}  // namespace pitchlight::io

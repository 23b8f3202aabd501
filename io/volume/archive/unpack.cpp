#include "io/volume/archive/unpack.hpp"

#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "os/signals.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

// Scans shrink to a third or so. Masks shrink far more, but are seldom large.
constexpr std::uint64_t always_unpacked_bytes = std::uint64_t{1} << 30, most_growth = 100;
constexpr std::uint64_t bytes_per_name = 4096;  // What an empty file or a folder takes on disk.
constexpr std::size_t most_depth = 32;

// What is left of the bytes that an archive may unpack to.
class Allowance {
 public:
  Allowance(const fs::path& archive, const fs::path& folder)
      : archive_(archive), by_size_(std::max(always_unpacked_bytes, most_growth * File(archive).size())) {
    struct statfs facts{};
    if (statfs(folder.c_str(), &facts) != 0 || facts.f_blocks == 0) return;
    by_room_ = facts.f_bavail * facts.f_bsize / 2;
    if (facts.f_type == TMPFS_MAGIC) by_room_ = std::min(by_room_, free_memory() / 2);
  }

  void take(std::uint64_t bytes) {
    taken_ += std::min(bytes, max_stored_bytes);
    if (taken_ > by_size_) {
      refuse(archive_,
             fmt::format("The archive holds more than the limit of {} for one of its size. If you trust it, "
                         "unpack it and open what it holds.",
                         binary_size(by_size_)));
    }
    if (taken_ > by_room_) {
      refuse(
          archive_,
          fmt::format("The archive holds more than the limit of {}, which is half of the room for temporary "
                      "files. Unpack it, or set TMPDIR to a folder with more room.",
                      binary_size(by_room_)));
    }
  }

 private:
  const fs::path& archive_;
  std::uint64_t by_size_, by_room_ = UINT64_MAX, taken_ = 0;
};

// With no root and no "..". Since no symbolic link is ever made, it cannot lead out of the folder.
fs::path inner_path(std::string_view name, const fs::path& archive) {
  const std::vector<std::string_view> parts = split(name, "/\\");
  if (std::ranges::count(parts, "..") > 0)
    refuse(archive, fmt::format("The archive names a place outside itself: \"{}\".", name.substr(0, 200)));
  if (parts.size() > most_depth)
    refuse(archive, fmt::format("The archive's folders are deeper than the limit of {}.", most_depth));
  fs::path path;
  for (const std::string_view part : parts) {
    if (part != ".") path /= part;
  }
  return path;
}

// A zip file lists its members, so one that holds too much is refused before anything is written.
void check_listed_sizes(const fs::path& archive, Allowance allowance, const Progress& progress) {
  ArchiveReader reader(archive, ArchiveKind::zip, {});
  while (const auto member = reader.next()) {
    progress.advance(0);
    allowance.take(std::max(member->bytes, bytes_per_name));
  }
}

class Unpacker {
 public:
  Unpacker(const fs::path& archive, const fs::path& into)
      : archive_(archive), into_(into), allowance_(archive, into.parent_path()) {}

  void run(ArchiveKind kind, const Progress& progress) {
    if (kind == ArchiveKind::zip) check_listed_sizes(archive_, allowance_, progress);
    make_folders({});
    ArchiveReader reader(archive_, kind, progress);
    while (const auto member = reader.next()) {
      const fs::path name = inner_path(member->name, archive_);
      const std::uint64_t paid = std::max(member->bytes, bytes_per_name);
      allowance_.take(paid);
      if (!member->is_file || name.empty() || *name.begin() == "__MACOSX") continue;
      make_folders(name.parent_path());
      if (member->same_as.empty()) {
        write(reader, name, paid);
        continue;
      }
      std::error_code error;
      const auto not_while_cleaning = postpone_ending();
      create_hard_link(into_ / inner_path(member->same_as, archive_), into_ / name, error);
      if (error && error != std::errc::file_exists) fail(name, error.value());
    }
  }

 private:
  [[noreturn]] void fail(const fs::path& name, int error) const {
    refuse(archive_, fmt::format("\"{}\" cannot be unpacked into the folder for temporary files: {}.",
                                 name.string().substr(0, 200), std::generic_category().message(error)));
  }

  void make_folders(const fs::path& name) {
    if (!folders_.insert(name).second) return;
    if (!name.empty()) make_folders(name.parent_path());
    allowance_.take(bytes_per_name);
    std::error_code error;
    const auto not_while_cleaning = postpone_ending();
    create_directory(into_ / name, error);
    if (error) fail(name, error.value());
  }

  // The archive's word for the size, which is `paid` for, is not trusted.
  void write(ArchiveReader& reader, const fs::path& name, std::uint64_t paid) {
    auto not_while_cleaning = postpone_ending();
    std::ofstream file(into_ / name, std::ios::binary);
    not_while_cleaning.unlock();
    while (file) {
      const std::uint64_t count = reader.read(std::as_writable_bytes(std::span(block_)));
      if (count == 0) break;
      allowance_.take(count - std::min(count, paid));
      paid -= std::min(count, paid);
      file.write(block_.data(), static_cast<std::streamsize>(count));
    }
    if (!file.flush()) fail(name, errno);
  }

  const fs::path &archive_, &into_;
  Allowance allowance_;
  std::set<fs::path> folders_;
  std::vector<char> block_ = std::vector<char>(1 << 20);
};

}  // namespace

void unpack(const fs::path& archive, ArchiveKind kind, const fs::path& into, const Progress& progress) {
  Unpacker(archive, into).run(kind, progress);
}

}  // namespace pitchlight::io

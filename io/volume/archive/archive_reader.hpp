#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/volume/data/decompress.hpp"

struct archive;

namespace pitchlight::io {

enum class ArchiveKind {
  zip,
  tar,       // Plain, or in gzip or bzip2.
  lone_file  // One in gzip or bzip2, whose reader cannot see through those.
};

// Empty for any other file.
std::optional<ArchiveKind> archive_kind(const std::filesystem::path& path);

// Goes once through the files in an archive. Every failure is an InputError that names the archive.
class ArchiveReader {
 public:
  struct Member {
    std::string name;         // As the archive spells it, which may lead anywhere.
    std::uint64_t bytes = 0;  // As the archive claims, or 0.
    std::string same_as;      // The earlier member that this is a hard link to, or empty.
    bool is_file = true;      // And no folder, symbolic link or device.
  };

  ArchiveReader(const std::filesystem::path& path, ArchiveKind kind, Progress progress);
  ArchiveReader(const ArchiveReader&) = delete;
  ArchiveReader& operator=(const ArchiveReader&) = delete;

  std::optional<Member> next();

  // From the current member. Fewer bytes than asked for only at its end, where its checksum is verified.
  std::uint64_t read(std::span<std::byte> out);

  std::uint64_t position() const;  // In a zip file, just after next(): where the member's data begins.

 private:
  struct Close {
    void operator()(::archive* handle) const;
  };

  [[noreturn]] void fail() const;
  void check_end();
  std::int64_t feed(const void** block) noexcept;

  File file_;
  ArchiveKind kind_;
  Progress progress_;
  std::optional<Decompressor> decompressed_;  // Ours, since libarchive does not verify gzip's checksum.
  std::vector<std::byte> block_;
  std::exception_ptr failure_;  // Of feed(), which libarchive calls.
  std::unique_ptr<::archive, Close> handle_;
};

}  // namespace pitchlight::io

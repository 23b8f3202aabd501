#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "os/signals.hpp"

namespace pitchlight {

// A file that appears under its name complete or not at all. It is written beside its destination, and is
// removed unless committed, even if a signal ends the program. Every failure is an InputError that names the
// destination.
class PendingFile {
 public:
  explicit PendingFile(const std::filesystem::path& destination);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  const std::filesystem::path& temporary_path() const { return temporary_; }  // Absolute.
  void append(std::string_view bytes);
  void commit();

 private:
  std::filesystem::path shown_, destination_, temporary_;
  int descriptor_ = -1;
  std::optional<SignalCleanup> cleanup_;
};

[[noreturn]] void fail_to_write(const std::filesystem::path& path, int error);  // As errno gives it.

void write_whole_file(const std::filesystem::path& path, std::string_view content);

// Throws InputError for a file that cannot be read or is longer than `most_bytes`.
std::string read_whole_file(const std::filesystem::path& path, std::uint64_t most_bytes);

// ".png" for "Figure.PNG".
std::string lower_case_extension(const std::filesystem::path& path);

// Absolute, and with no slash at the end, so that a folder has a name to show. An empty path stays empty,
// and a URL comes back bare.
std::filesystem::path whole_path(const std::filesystem::path& path);

}  // namespace pitchlight

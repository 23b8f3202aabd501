#pragma once

#include <filesystem>
#include <optional>

#include "os/signals.hpp"

namespace pitchlight::io {

// A new folder in $TMPDIR that only this user can enter. It is removed with all that it holds, even if a
// signal ends the program. One that a crash leaves behind is removed when the next is made.
class TemporaryFolder {
 public:
  TemporaryFolder();  // Throws InputError.
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

  static bool holds(const std::filesystem::path& file);  // Whether it lies in any such folder.

 private:
  std::filesystem::path path_;
  int lock_ = -1;  // Tells other processes that the folder is in use.
  std::optional<SignalCleanup> cleanup_;
};

}  // namespace pitchlight::io

#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "os/process.hpp"

namespace pitchlight::io {

// The file that marks a folder as the work of a conversion that has not finished, and names its job.
inline constexpr std::string_view unfinished_mark = "pitchlight-unfinished.txt";

// A folder that one job has to itself, from its first run until it finishes.
class WorkFolder {
 public:
  // Makes the folder, or takes over an empty one or the one that this job left. Throws InputError for any
  // other, and while another process works in it.
  WorkFolder(std::filesystem::path path, const std::string& job);

  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  // Removes the mark.
  void finish() const;

 private:
  std::filesystem::path path_;
  Descriptor lock_;
};

// Throws InputError, which says how to go on, for a folder that holds the mark.
void refuse_unfinished(const std::filesystem::path& folder);

// Creates it with those above it, or throws InputError.
void create_folder(const std::filesystem::path& folder);

}  // namespace pitchlight::io

#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <string_view>

#include "os/process.hpp"

namespace pitchlight {
class Team;
}

namespace pitchlight::io {

// The file that marks a folder as the work of a job that has not finished, and names that job.
inline constexpr std::string_view unfinished_mark = "pitchlight-unfinished.txt";

struct Job {
  std::string name;      // It differs for any two jobs whose results could. Only the leader's counts.
  Team* team = nullptr;  // Null for one process.

  bool leads() const;
};

// A folder that one job has to itself, from its first run until it finishes.
class WorkFolder {
 public:
  // Makes the folder, or takes over an empty one or the one that this job left. Throws InputError for any
  // other, while another job works in it, and on a rank that does not see the leader's.
  WorkFolder(std::filesystem::path path, const Job& job, const std::stop_token& stop);

  // The folder in which a file is put together before it takes the place of `output`. Throws InputError if
  // `output` cannot be written.
  static std::filesystem::path beside(const std::filesystem::path& output);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  // Only the leader calls one of these, at the end.
  void keep() const;  // The folder is the result, and loses its mark.
  void remove() const;
  void deliver(const std::filesystem::path& whole, const std::filesystem::path& output) const;  // And remove.

 private:
  void take_over(const std::string& job);

  std::filesystem::path path_;
  Descriptor lock_;
};

// Throws InputError, which says how to go on, for a folder that holds the mark.
void refuse_unfinished(const std::filesystem::path& folder);

// Creates it with those above it, or throws InputError.
void create_folder(const std::filesystem::path& folder);

}  // namespace pitchlight::io

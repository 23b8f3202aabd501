#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "io/view/scene_file.hpp"

namespace pitchlight {

// $XDG_STATE_HOME/pitchlight, or else ~/.local/state/pitchlight. Empty for a user with neither.
std::filesystem::path user_state_folder();

// What was opened lately, and how each volume was left. It is a convenience, so a folder that cannot be read
// or written only leaves it empty.
class RecentFiles {
 public:
  explicit RecentFiles(std::filesystem::path folder);

  const std::vector<std::filesystem::path>& paths() const { return paths_; }  // The newest first.
  const std::filesystem::path& folder() const { return folder_; }
  void add(const std::filesystem::path& path);
  void clear();

  void keep_view(const SceneFile& file) const;
  std::optional<SceneFile> view_of(const std::filesystem::path& volume) const;

 private:
  std::filesystem::path view_path(const std::filesystem::path& volume) const;
  void load();
  void store() const;

  std::filesystem::path folder_;
  std::vector<std::filesystem::path> paths_;
};

}  // namespace pitchlight

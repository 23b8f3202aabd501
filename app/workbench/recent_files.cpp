#include "app/workbench/recent_files.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "io/view/json.hpp"
#include "io/view/whole_file.hpp"
#include "render/errors.hpp"

namespace pitchlight {
namespace {

constexpr std::size_t most_recent_files = 12;
constexpr std::uint64_t recent_format_version = 1;

template <class Action>
void if_possible(const std::filesystem::path& folder, Action action) {
  try {
    if (!folder.empty()) action();
  } catch (const std::runtime_error&) {
    return;
  }
}

}  // namespace

std::filesystem::path user_state_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value == nullptr ? "" : value);
  };
  if (variable("XDG_STATE_HOME").is_absolute()) return variable("XDG_STATE_HOME") / "pitchlight";
  return variable("HOME").is_absolute() ? variable("HOME") / ".local/state/pitchlight" : "";
}

RecentFiles::RecentFiles(std::filesystem::path folder) : folder_(std::move(folder)) {
  load();
}

void RecentFiles::load() {
  if_possible(folder_, [this] {
    const json::Field root = json::Field::parse(read_whole_file(folder_ / "recent.json", 1 << 20));
    if (root["version"].count() != recent_format_version) return;
    paths_.clear();
    for (const json::Field& path : root["files"].items()) paths_.emplace_back(path.text());
  });
}

void RecentFiles::store() const {
  if_possible(folder_, [this] {
    std::vector<std::string> files;
    files.reserve(paths_.size());
    for (const std::filesystem::path& path : paths_) files.push_back(json::text(path.string()));
    create_directories(folder_);
    write_whole_file(folder_ / "recent.json", json::object({{"version", json::number(recent_format_version)},
                                                            {"files", json::rows(files)}}));
  });
}

void RecentFiles::add(const std::filesystem::path& path) {
  load();  // Another window may have added to the list.
  const std::filesystem::path whole = absolute(path).lexically_normal();
  std::erase(paths_, whole);
  paths_.insert(paths_.begin(), whole);
  for (; paths_.size() > most_recent_files; paths_.pop_back())
    if_possible(folder_, [this] { remove(view_path(paths_.back())); });
  store();
}

void RecentFiles::clear() {
  paths_.clear();
  if_possible(folder_, [this] { remove_all(folder_ / "views"); });
  store();
}

std::filesystem::path RecentFiles::view_path(const std::filesystem::path& volume) const {
  return folder_ / "views" / fmt::format("{:016x}.json", hash_value(volume));
}

void RecentFiles::keep_view(const SceneFile& file) const {
  if_possible(folder_, [&] {
    create_directories(folder_ / "views");
    write_scene(view_path(file.volume.path), file);
  });
}

std::optional<SceneFile> RecentFiles::view_of(const std::filesystem::path& volume) const {
  std::optional<SceneFile> view;
  if_possible(folder_, [&] { view = read_scene(view_path(volume)); });
  if (view) view->volume.path = volume;
  return view;
}

}  // namespace pitchlight

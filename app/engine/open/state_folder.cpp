#include "app/engine/open/state_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <stdexcept>
#include <utility>

#include "io/base/user_folders.hpp"
#include "io/base/whole_file.hpp"
#include "os/process.hpp"

namespace pitchlight {
namespace {

namespace fs = std::filesystem;

void make_private(const fs::path& path) {
  constexpr fs::perms shared = fs::perms::group_all | fs::perms::others_all;
  std::error_code not_ours;
  if ((status(path, not_ours).permissions() & shared) != fs::perms::none)
    permissions(path, shared, fs::perm_options::remove, not_ours);
}

}  // namespace

fs::path user_state_folder() {
  return io::user_folder("XDG_STATE_HOME", ".local/state");
}

StateFolder::StateFolder(fs::path path) : path_(std::move(path)) {
  read([this] {
    make_private(path_);
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path_)) {
      if (!entry.is_symlink()) make_private(entry.path());
    }
  });
}

bool StateFolder::read(const std::function<void()>& action) const {
  try {
    if (!path_.empty()) action();
    return !path_.empty();
  } catch (const std::runtime_error&) {
    return false;
  }
}

bool StateFolder::change(const std::function<void()>& action) const {
  return read([&] {
    io::create_private_folders(path_);
    const Descriptor lock(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    flock(lock.get(), LOCK_EX);  // Some network file systems have no locks, and the change goes ahead.
    action();
  });
}

void StateFolder::write(const fs::path& name, std::string_view text) const {
  io::create_private_folders((path_ / name).parent_path());
  write_whole_file(path_ / name, text);
  make_private(path_ / name);
}

void StateFolder::write(const fs::path& name, const SceneFile& file) const {
  io::create_private_folders((path_ / name).parent_path());
  write_scene(path_ / name, file);
  make_private(path_ / name);
}

}  // namespace pitchlight

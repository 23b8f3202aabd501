#include "io/base/temporary_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <string_view>
#include <system_error>

#include "io/base/text.hpp"
#include "io/base/whole_file.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view name_model = "pitchlight-unpacked-XXXXXX";

bool is_own_name(const fs::path& name) {
  return name.native().size() == name_model.size() && name.native().starts_with(trimmed(name_model, "X"));
}

int open_folder(const fs::path& folder) {
  return open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

void remove_folder(const fs::path& folder) {
  std::error_code nothing_to_be_done;
  fs::remove_all(folder, nothing_to_be_done);
}

// An empty folder is left alone, as its maker may be about to lock it.
void remove_abandoned(const fs::path& parent) {
  std::error_code unlisted;
  for (fs::directory_iterator entry(parent, unlisted); !unlisted && entry != fs::end(entry);
       entry.increment(unlisted)) {
    if (!is_own_name(entry->path().filename())) continue;
    const int folder = open_folder(entry->path());
    if (folder < 0) continue;
    struct stat facts{};
    std::error_code gone;
    if (fstat(folder, &facts) == 0 && facts.st_uid == geteuid() && !fs::is_empty(entry->path(), gone) &&
        flock(folder, LOCK_EX | LOCK_NB) == 0)
      remove_folder(entry->path());
    close(folder);
  }
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  if (error) refuse("TMPDIR", "There is no folder for temporary files: " + error.message() + ".");
  remove_abandoned(parent);
  std::string name = (whole_path(parent) / name_model).string();
  const auto together = postpone_ending();
  if (mkdtemp(name.data()) == nullptr) fail_to_write(parent, errno);
  path_ = name;
  cleanup_.emplace([folder = path_] { remove_folder(folder); });
  lock_ = open_folder(path_);
  flock(lock_, LOCK_SH);  // Where there are no locks, nobody else can take one either.
}

bool TemporaryFolder::holds(const fs::path& file) {
  return std::any_of(file.begin(), file.end(), is_own_name);
}

TemporaryFolder::~TemporaryFolder() {
  remove_folder(path_);
  if (lock_ >= 0) close(lock_);
}

}  // namespace pitchlight::io

#include "io/volume/write/work_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "io/base/text.hpp"
#include "io/base/whole_file.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

// What a PendingFile leaves when its process is killed.
bool is_half_written(const fs::directory_entry& entry) {
  const std::string name = entry.path().filename().string();
  return name.starts_with(".pitchlight-") && name.ends_with(".part");
}

}  // namespace

WorkFolder::WorkFolder(fs::path path, const std::string& job) : path_(std::move(path)) {
  if (mkdir(path_.c_str(), 0777) != 0 && errno != EEXIST) fail_to_write(path_, errno);
  lock_.reset(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock_.get() < 0) fail_to_write(path_, errno);
  // Some network file systems have no locks, and the work goes ahead.
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    refuse(path_, "Another conversion is writing to this folder now.");

  const fs::path mark = path_ / unfinished_mark;
  const std::string text = fmt::format(
      "This conversion has not finished. Run the same pitchlight convert command to go on.\nversion 1\njob "
      "{}\n",
      job);
  if (!exists(mark)) {
    if (!std::ranges::all_of(fs::directory_iterator(path_), is_half_written))
      refuse(path_, "This folder already holds other files, and is left as it is. Choose another name.");
    write_whole_file(mark, text);
  } else if (read_whole_file(mark, 4096) != text) {
    refuse(
        path_,
        "This folder holds an unfinished conversion of another input, of one that has changed since, or with "
        "other options. Delete the folder to start again, or choose another name.");
  }
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path_)) {
    if (is_half_written(entry)) unlink(entry.path().c_str());
  }
}

void WorkFolder::finish() const {
  if (unlink((path_ / unfinished_mark).c_str()) != 0) fail_to_write(path_, errno);
}

void refuse_unfinished(const fs::path& folder) {
  if (std::error_code unreadable; exists(folder / unfinished_mark, unreadable))
    refuse(folder, "This is an unfinished conversion. Run the same pitchlight convert command to finish it.");
}

void create_folder(const fs::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (error) fail_to_write(folder, error.value());
}

}  // namespace pitchlight::io

#include "io/base/work_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "io/base/text.hpp"
#include "io/base/whole_file.hpp"
#include "os/team/team.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

// What a PendingFile leaves when its process is killed.
bool is_half_written(const fs::directory_entry& entry) {
  const std::string name = entry.path().filename().string();
  return name.starts_with(".pitchlight-") && name.ends_with(".part");
}

}  // namespace

bool Job::leads() const {
  return team == nullptr || team->leads();
}

WorkFolder::WorkFolder(fs::path path, const Job& job, const std::stop_token& stop) : path_(std::move(path)) {
  if (job.leads()) take_over(job.name);
  if (job.team == nullptr) return;
  job.team->exchange({}, stop);
  // Reading the folder above makes an NFS client look again for what it has just found missing.
  std::error_code unseen;
  const fs::directory_iterator refreshed(whole_path(path_).parent_path(), unseen);
  if (!exists(path_ / unfinished_mark, unseen))
    refuse(path_,
           "This rank does not see the folder that rank 0 made. Write to a file system that all share.");
}

fs::path WorkFolder::beside(const fs::path& output) {
  const PendingFile can_be_written(output);
  return weakly_canonical(absolute(output)).string() + ".unfinished";
}

void WorkFolder::take_over(const std::string& job) {
  if (mkdir(path_.c_str(), 0777) != 0 && errno != EEXIST) fail_to_write(path_, errno);
  lock_.reset(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock_.get() < 0) fail_to_write(path_, errno);
  // Some network file systems have no locks, and the work goes ahead.
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    refuse(path_, "Another job is writing to this folder now.");

  const fs::path mark = path_ / unfinished_mark;
  const std::string text =
      fmt::format("This job has not finished. Run the same command to go on.\nversion 1\njob {}\n", job);
  const auto is_no_work = [&](const fs::directory_entry& entry) {
    return is_half_written(entry) || entry.path() == mark;
  };
  if (std::ranges::all_of(fs::directory_iterator(path_), is_no_work)) {
    write_whole_file(mark, text);
  } else if (!exists(mark)) {
    refuse(path_, "This folder already holds other files, and is left as it is. Choose another name.");
  } else if (read_whole_file(mark, 4096) != text) {
    refuse(path_,
           "This folder holds unfinished work on another input, on one that has changed since, or with other "
           "options. Delete the folder to start again, or choose another name.");
  }
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path_)) {
    if (is_half_written(entry)) unlink(entry.path().c_str());
  }
}

void WorkFolder::keep() const {
  if (unlink((path_ / unfinished_mark).c_str()) != 0) fail_to_write(path_, errno);
}

// The mark goes last, so that what a crash leaves can still be taken over.
void WorkFolder::remove() const {
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    if (entry.path().filename() != unfinished_mark) unlink(entry.path().c_str());
  }
  keep();
  rmdir(path_.c_str());
}

void WorkFolder::deliver(const fs::path& whole, const fs::path& output) const {
  const fs::path destination = weakly_canonical(absolute(output));
  const auto postponed = postpone_ending();
  if (std::error_code kept_as_it_is; exists(destination))
    permissions(whole, status(destination).permissions(), kept_as_it_is);
  if (rename(whole.c_str(), destination.c_str()) != 0) fail_to_write(output, errno);
  remove();
}

void refuse_unfinished(const fs::path& folder) {
  if (std::error_code unreadable; exists(folder / unfinished_mark, unreadable))
    refuse(folder, "This is unfinished work. To finish it, run the command that began it again.");
}

void create_folder(const fs::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (error) fail_to_write(folder, error.value());
}

}  // namespace pitchlight::io

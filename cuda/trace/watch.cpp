#include "cuda/trace/watch.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <system_error>

#include "cuda/trace/judge/analyser.hpp"
#include "os/signals.hpp"
#include "render/base/errors.hpp"

namespace pitchlight::trace {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 20;
constexpr timespec reading_interval{0, 50'000'000};

// A temporary file that traced processes append to. Unlike a pipe, it can neither block nor kill them.
class JournalFile {
 public:
  JournalFile() : path_(absolute(std::filesystem::temp_directory_path() / "pitchlight-trace-XXXXXX")) {
    const auto postponed = postpone_ending();
    descriptor_.reset(mkostemp(path_.data(), O_CLOEXEC));
    if (descriptor_.get() < 0)
      throw InputError("Cannot make " + path_ + ": " + std::generic_category().message(errno) + ".");
    cleanup_.emplace([path = path_] { unlink(path.c_str()); });
  }
  ~JournalFile() { unlink(path_.c_str()); }

  const std::string& path() const { return path_; }
  bool ends_cleanly() const { return unread_.empty(); }

  // Hands over the whole events in the next chunk. Returns the chunk's size.
  std::size_t read_into(Analyser& analyser) {
    const ssize_t count = read(descriptor_.get(), chunk_.data(), chunk_.size());
    if (count <= 0) return 0;
    unread_.append(chunk_.data(), count);
    std::string_view rest = unread_;
    for (Event event; rest.size() >= sizeof event;) {
      std::memcpy(&event, rest.data(), sizeof event);
      const std::size_t data_start = sizeof event + event.text_size;
      if (rest.size() < data_start + event.data_size) break;
      analyser.take(event, std::string(rest.substr(sizeof event, event.text_size)),
                    rest.substr(data_start, event.data_size));
      rest.remove_prefix(data_start + event.data_size);
    }
    unread_.erase(0, unread_.size() - rest.size());
    // Gives the space back where the file system can, so that a long run does not fill the disk.
    fallocate(descriptor_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
              lseek(descriptor_.get(), 0, SEEK_CUR));
    return count;
  }

 private:
  std::string path_;
  Descriptor descriptor_;
  std::optional<SignalCleanup> cleanup_;
  std::string chunk_ = std::string(chunk_bytes, '\0'), unread_;
};

// Holds back the signals that would end us before the report. Those from the terminal reach the program
// anyway.
class HeldSignals {
 public:
  HeldSignals() {
    sigemptyset(&held_);
    sigaddset(&held_, SIGCHLD);
    for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) {
      struct sigaction action{};
      sigaction(signal, nullptr, &action);
      if (action.sa_handler != SIG_IGN) sigaddset(&held_, signal);  // Blocking it would undo nohup.
    }
    pthread_sigmask(SIG_BLOCK, &held_, &before_);
  }
  ~HeldSignals() {
    for (const timespec now{}; sigtimedwait(&held_, nullptr, &now) > 0;) {
    }
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

  void pass_on(pid_t program, const timespec& wait) const {
    siginfo_t details{};
    const int signal = sigtimedwait(&held_, &details, &wait);
    const bool from_keyboard = (signal == SIGINT || signal == SIGQUIT) && details.si_code != SI_USER;
    if (signal > 0 && signal != SIGCHLD && !from_keyboard) kill(program, signal);
  }

 private:
  sigset_t held_{}, before_{};
};

}  // namespace

std::filesystem::path find_injection_library() {
  const std::filesystem::path folder = own_executable().parent_path();
  for (const char* relative : {"libpitchlight-trace.so", "../lib/pitchlight/libpitchlight-trace.so"}) {
    std::filesystem::path library = (folder / relative).lexically_normal();
    if (!exists(library)) continue;
    // The driver says nothing when it cannot load the library, so it is tried here first.
    void* loaded = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (loaded == nullptr) {
      throw Error(std::string("The tracer needs CUPTI, which is part of the CUDA Toolkit: ") + dlerror() +
                  ". Install it, or add its folder to LD_LIBRARY_PATH.");
    }
    dlclose(loaded);
    return library;
  }
  throw Error(
      "This build has no tracer, because CUPTI was not found. Install the CUDA Toolkit with CUPTI, and build "
      "again.");
}

Capture watch(const std::vector<std::string>& command, const std::filesystem::path& library,
              const std::optional<CaptureRequest>& request) {
  JournalFile journal;
  Analyser analyser(request.has_value());
  const std::string capture = !request ? ""
                                       : fmt::format("{} {} {} {}", request->limit, request->first,
                                                     request->last, request->voxels.string());
  std::optional<Ending> ending;
  {
    const HeldSignals signals;
    Process program({.words = command,
                     .environment = {"CUDA_INJECTION64_PATH=" + library.string(),
                                     std::string(journal_variable) + '=' + journal.path(),
                                     std::string(capture_variable) + '=' + capture}});
    for (ending = program.poll(); !ending; ending = program.poll()) {
      // Reading in batches keeps us off the file's lock while the program writes.
      signals.pass_on(program.id(),
                      journal.read_into(analyser) == chunk_bytes ? timespec{} : reading_interval);
    }
  }
  while (journal.read_into(analyser) == chunk_bytes) {
  }
  Capture result = analyser.finish(command, *ending);
  if (!journal.ends_cleanly())
    result.record.notes.emplace_back("The last calls were lost. Is the temporary folder full?");
  return result;
}

}  // namespace pitchlight::trace

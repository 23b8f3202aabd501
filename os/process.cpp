#include "os/process.hpp"

#include <dlfcn.h>
#include <link.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <system_error>

#include "render/base/errors.hpp"

namespace pitchlight {
namespace {

[[noreturn]] void fail(const std::string& what, int error) {
  throw InputError(what + ": " + std::generic_category().message(error) + ".");
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& changes) {
  std::vector<std::string> all = changes;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting(*entry), name = setting.substr(0, setting.find('=') + 1);
    const auto replaces = [&](const std::string& change) { return change.starts_with(name); };
    if (std::ranges::none_of(changes, replaces)) all.emplace_back(setting);
  }
  return all;
}

// Until a child is reaped its id cannot go to another process, so it is safe to kill.
void wait_without_reaping(pid_t id) {
  siginfo_t details{};
  while (waitid(P_PID, id, &details, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
  }
}

}  // namespace

void Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

MemoryFile::MemoryFile(std::string_view content) : descriptor_(memfd_create("pitchlight", MFD_CLOEXEC)) {
  if (descriptor() < 0) fail("Cannot make a file in memory", errno);
  for (std::size_t done = 0; done < content.size();) {
    const ssize_t count =
        pwrite(descriptor(), &content[done], content.size() - done, static_cast<off_t>(done));
    if (count < 0) fail("Cannot write a file in memory", errno);
    done += count;
  }
}

std::string MemoryFile::read() const {
  struct stat facts{};
  if (fstat(descriptor(), &facts) != 0) fail("Cannot read a file in memory", errno);
  std::string content(facts.st_size, '\0');
  for (std::size_t done = 0; done < content.size();) {
    const ssize_t count =
        pread(descriptor(), &content[done], content.size() - done, static_cast<off_t>(done));
    if (count <= 0) fail("Cannot read a file in memory", errno);
    done += count;
  }
  return content;
}

std::string signal_name(int signal) {
  const char* name = sigabbrev_np(signal);
  return name != nullptr ? std::string("SIG") + name : "signal " + std::to_string(signal);
}

Process::Process(const Launch& launch) {
  std::vector<std::string> words = launch.words, environment = environment_with(launch.environment);
  const std::vector<char*> arguments = pointers_to(words), settings = pointers_to(environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (launch.input) posix_spawn_file_actions_adddup2(&actions, *launch.input, STDIN_FILENO);
  if (launch.output) posix_spawn_file_actions_adddup2(&actions, *launch.output, STDOUT_FILENO);
  if (launch.errors) posix_spawn_file_actions_adddup2(&actions, *launch.errors, STDERR_FILENO);
  for (const int kept : launch.inherited) posix_spawn_file_actions_adddup2(&actions, kept, kept);
  // Signals that we have blocked, so as to wait for them, must still reach the child.
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  const auto postponed = postpone_ending();
  const int error =
      posix_spawnp(&id_, words.at(0).c_str(), &actions, &attributes, arguments.data(), settings.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail("Cannot start " + words[0], error);
  cleanup_.emplace([id = id_] {
    kill(id, SIGKILL);
    wait_without_reaping(id);
  });
}

Process::~Process() {
  if (ending_) return;
  kill(id_, SIGKILL);
  wait_without_reaping(id_);
  cleanup_.reset();
  waitpid(id_, nullptr, 0);
}

std::optional<Ending> Process::reap(bool block) {
  if (ending_) return ending_;
  if (block) wait_without_reaping(id_);
  const auto postponed = postpone_ending();
  int status = 0;
  const pid_t ended = waitpid(id_, &status, WNOHANG);
  const int error = errno;
  if (ended == 0) return std::nullopt;
  cleanup_.reset();
  ending_ =
      WIFSIGNALED(status) ? Ending{128 + WTERMSIG(status), WTERMSIG(status)} : Ending{WEXITSTATUS(status), 0};
  if (ended < 0) fail("Cannot wait for a child process", error);
  return ending_;
}

std::filesystem::path own_executable() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

std::filesystem::path find_own_program(const std::string& name) {
  static const char in_this_module = 0;
  Dl_info symbol{};
  link_map* loaded = nullptr;  // Its name is empty for an executable, where `symbol` has only argv[0].
  dladdr1(&in_this_module, &symbol, reinterpret_cast<void**>(&loaded), RTLD_DL_LINKMAP);
  const std::filesystem::path module = loaded != nullptr && *loaded->l_name != '\0'
                                           ? std::filesystem::weakly_canonical(loaded->l_name)
                                           : own_executable();
  struct stat ours{}, found{};
  stat(module.c_str(), &ours);
  // The last two are for the build tree. Elsewhere they may be a folder like /tmp, so a stranger's file is
  // passed over.
  for (const char* folder : {".", "../lib/pitchlight", "../bin", "..", "../.."}) {
    std::filesystem::path program = (module.parent_path() / folder / name).lexically_normal();
    if (stat(program.c_str(), &found) == 0 && S_ISREG(found.st_mode) &&
        (found.st_uid == ours.st_uid || found.st_uid == geteuid() || found.st_uid == 0))
      return program;
  }
  throw Error("The program " + name + " is missing. It belongs beside " + module.string() +
              ", or in ../lib/pitchlight from there.");
}

}  // namespace pitchlight

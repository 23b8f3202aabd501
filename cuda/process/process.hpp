#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pitchlight {

// A file with no name that lives in memory, for handing data to a child process and back.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view content = {});
  ~MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  int descriptor() const { return descriptor_; }
  std::string read() const;

 private:
  int descriptor_;
};

struct Ending {
  int status = 0;  // As a shell gives it: 128 plus the signal's number for a process that was killed.
  int signal = 0;
};

std::string signal_name(int signal);  // SIGSEGV

struct Launch {
  std::vector<std::string> words;        // The program, looked up on PATH, and its arguments.
  std::vector<std::string> environment;  // NAME=value, in addition to our own or in its place.
  const MemoryFile* input = nullptr;     // Where null, the child shares ours.
  const MemoryFile* output = nullptr;
};

// A child process, which is killed if it outlives its owner. Throws InputError where it cannot be started.
class Process {
 public:
  explicit Process(const Launch& launch);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  pid_t id() const { return id_; }
  std::optional<Ending> poll() { return reap(false); }
  Ending wait() { return *reap(true); }

 private:
  std::optional<Ending> reap(bool block);

  pid_t id_ = 0;
  std::optional<Ending> ending_;
};

std::filesystem::path own_executable();

}  // namespace pitchlight

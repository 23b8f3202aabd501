#include "os/worker.hpp"

#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <map>
#include <utility>

#include "os/process.hpp"
#include "render/base/errors.hpp"

namespace pitchlight {
namespace {

// Killing a worker costs a new one, so a short request is left to finish.
constexpr int patience_ms = 200;

// These return false where the other side has gone.
bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
  return true;
}

bool receive_all(int socket, std::span<char> out) {
  while (!out.empty()) {
    const ssize_t count = recv(socket, out.data(), out.size(), MSG_WAITALL);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    out = out.subspan(std::max<ssize_t>(count, 0));
  }
  return true;
}

bool send_message(int socket, std::string_view message) {
  const std::uint64_t size = message.size();
  return send_all(socket, {reinterpret_cast<const char*>(&size), sizeof size}) && send_all(socket, message);
}

std::optional<std::string> receive_message(int socket, std::uint64_t most_bytes) {
  std::uint64_t size = 0;
  if (!receive_all(socket, {reinterpret_cast<char*>(&size), sizeof size}) || size > most_bytes)
    return std::nullopt;
  std::string message(size, '\0');
  if (!receive_all(socket, message)) return std::nullopt;
  return message;
}

std::uint64_t own_data_bytes() {
  std::ifstream table("/proc/self/statm");
  std::uint64_t pages = 0;
  for (int column = 0; column < 6; ++column) table >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

}  // namespace

class WorkerPool::Worker {
 public:
  explicit Worker(const WorkerProgram& program) {
    const std::string name(program.name);
    const std::filesystem::path path = find_own_program(name);
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw OutOfMemory("No connection could be made to " + name + ": too many files are open.");
    socket_.reset(ends[0]);
    try {
      const Descriptor theirs(ends[1]);
      process_.emplace(Launch{.words = {path, std::string(program.version)}, .input = theirs.get()});
    } catch (const InputError& error) {
      throw OutOfMemory(std::string("No process could be started to decode the file. ") + error.what());
    }
    if (!receive_message(socket_.get(), 0))
      throw Error("The program " + name + " cannot run. It may belong to another version of Pitchlight.");
  }

  // An idle worker has nothing to say, unless it has been killed.
  bool has_spoken(int wait_ms) const {
    pollfd watched{socket_.get(), POLLIN};
    return poll(&watched, 1, wait_ms) > 0;
  }

  std::optional<std::string> ask(std::string_view request, std::uint64_t most_bytes,
                                 const std::stop_token& stop) const {
    if (!send_message(socket_.get(), request)) return std::nullopt;
    while (!has_spoken(patience_ms)) {
      if (stop.stop_requested()) throw Cancelled();
    }
    return receive_message(socket_.get(), most_bytes);
  }

 private:
  Descriptor socket_;
  std::optional<Process> process_;
};

std::shared_ptr<WorkerPool> WorkerPool::of(const WorkerProgram& program) {
  static std::mutex mutex;
  static std::map<std::string_view, std::weak_ptr<WorkerPool>> pools;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<WorkerPool> pool = pools[program.name].lock();
  if (!pool) pools[program.name] = pool = std::make_shared<WorkerPool>(program);
  return pool;
}

WorkerPool::WorkerPool(const WorkerProgram& program) : program_(program) {}

WorkerPool::~WorkerPool() = default;

std::optional<std::string> WorkerPool::ask(std::string_view request, std::uint64_t most_bytes,
                                           std::size_t most_busy, const std::stop_token& stop) {
  std::unique_ptr<Worker> worker;
  std::optional<std::string> answer;
  {
    std::unique_lock lock(mutex_);
    if (!freed_.wait(lock, stop, [&] { return busy_ < most_busy; })) throw Cancelled();
    ++busy_;
    if (!idle_.empty()) {
      worker = std::move(idle_.back());
      idle_.pop_back();
    }
  }
  const auto end_turn = [&](WorkerPool*) {
    const std::scoped_lock lock(mutex_);
    --busy_;
    if (answer) idle_.push_back(std::move(worker));
    freed_.notify_all();
  };
  {
    const std::unique_ptr<WorkerPool, decltype(end_turn)> turn(this, end_turn);
    if (!worker || worker->has_spoken(0)) worker = std::make_unique<Worker>(program_);
    answer = worker->ask(request, most_bytes, stop);
  }
  return answer;
}

int serve_requests(const WorkerProgram& program, std::span<char*> words,
                   const std::function<std::optional<std::string>(std::string_view)>& answer) {
  if (words.size() != 2 || words[1] != program.version) {
    const std::string name(program.name);
    std::fprintf(stderr, "%s is started by the Pitchlight that it came with, and not by hand.\n",
                 name.c_str());
    return 1;
  }
  prctl(PR_SET_DUMPABLE, 0);
  // The terminal signals the whole group, and an end by that would pass for a crash. A worker ends when its
  // socket closes.
  for (const int ending : {SIGINT, SIGHUP, SIGTERM}) std::signal(ending, SIG_IGN);
  std::signal(SIGALRM, SIG_DFL);
  const Descriptor log(memfd_create("printed", 0));
  dup2(log.get(), STDOUT_FILENO);
  dup2(log.get(), STDERR_FILENO);
  const int room = 4 << 20;
  setsockopt(STDIN_FILENO, SOL_SOCKET, SO_SNDBUF, &room, sizeof room);
  for (std::optional<std::string> reply = ""; reply && send_message(STDIN_FILENO, *reply);) {
    const auto request = receive_message(STDIN_FILENO, UINT64_MAX);
    reply = request ? answer(*request) : std::nullopt;
    limit_request(0, RLIM_INFINITY / 2);
  }
  _exit(0);  // The libraries' own tidying up is slow, and may crash.
}

void limit_request(unsigned seconds, std::uint64_t bytes) {
  static const std::uint64_t at_first = own_data_bytes();
  alarm(seconds);
  rlimit cap{};
  getrlimit(RLIMIT_DATA, &cap);
  cap.rlim_cur = std::min<rlim_t>(at_first + bytes, cap.rlim_max);
  setrlimit(RLIMIT_DATA, &cap);
}

std::string take_printed() {
  std::string text(4096, '\0');
  text.resize(std::max<ssize_t>(pread(STDERR_FILENO, text.data(), text.size(), 0), 0));
  if (!text.empty() && ftruncate(STDERR_FILENO, 0) == 0) lseek(STDERR_FILENO, 0, SEEK_SET);
  return text;
}

}  // namespace pitchlight

#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

// Libraries that crash or hang on a damaged file run in programs of their own, which answer one request
// after another.
namespace pitchlight {

struct WorkerProgram {
  std::string_view name;     // It is installed with Pitchlight.
  std::string_view version;  // Of its requests and answers.
};

// The running copies of one program. They are started as requests need them, and end with the pool.
class WorkerPool {
 public:
  // The program's one pool, which lives for as long as anybody holds it.
  static std::shared_ptr<WorkerPool> of(const WorkerProgram& program);

  explicit WorkerPool(const WorkerProgram& program);
  ~WorkerPool();
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;

  // Waits until fewer than `most_busy` workers are busy. Empty where the worker gave up, crashed or ran out
  // of time, or where its answer is longer than `most_bytes`. Throws Cancelled, or Error where the program
  // cannot run. Any thread may call it.
  std::optional<std::string> ask(std::string_view request, std::uint64_t most_bytes, std::size_t most_busy,
                                 const std::stop_token& stop);

 private:
  class Worker;

  WorkerProgram program_;
  std::mutex mutex_;
  std::condition_variable_any freed_;
  std::vector<std::unique_ptr<Worker>> idle_;
  std::size_t busy_ = 0;
};

// The whole of a worker's main. It ends at the first request that `answer` has no answer to, since a library
// that has failed is not to be trusted with another. What the libraries print goes to take_printed().
int serve_requests(const WorkerProgram& program, std::span<char*> words,
                   const std::function<std::optional<std::string>(std::string_view)>& answer);

// In a worker: the request may take this much longer, and this much more memory than the worker began with.
void limit_request(unsigned seconds, std::uint64_t bytes);

// In a worker: the start of what has been printed since the last call.
std::string take_printed();

}  // namespace pitchlight

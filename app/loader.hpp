#pragma once

#include <exception>
#include <list>
#include <thread>

#include "app/residency.hpp"

namespace pitchlight {

struct LoadRequest {
  std::function<Wants(const Progress&)> open;  // Runs on the loader's thread.
  std::shared_ptr<const Volume> earlier;       // The volume on show, if there is one.
  LoadManner manner;
  bool quiet = false;  // It wakes nobody until it ends.
};

// A request ends with one `finished` or one `failed`, unless it is cancelled or replaced, after which it is
// silent.
struct LoadEvent {
  enum class Kind { drawable, finished, failed };

  Kind kind = Kind::failed;
  std::uint64_t request = 0;
  std::shared_ptr<Volume> volume;  // Null where a load failed before it was drawable.
  std::exception_ptr error;        // For `failed`; always a std::exception.
};

struct LoadStatus {
  bool uploading = false;  // Otherwise the file is still being opened or decoded.
  double fraction = 0;
};

// Loads one volume at a time in the background. For use from one thread.
class Loader {
 public:
  // `wake` is called from other threads whenever there is something new to show.
  Loader(Machine machine, std::function<void()> wake);
  ~Loader();
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;

  // Replaces any load in progress, without waiting for it.
  std::uint64_t start(LoadRequest request);
  void cancel();

  std::vector<LoadEvent> poll();
  std::optional<LoadStatus> status() const;  // Empty when nothing is loading.
  // The volume that the next poll() will call drawable, if any. It lives until then.
  const Volume* peek() const;
  Residency& residency() const { return *residency_; }

 private:
  struct Job;
  void run(Job& job, LoadRequest request, const std::stop_token& stop) const;

  std::shared_ptr<Residency> residency_;
  std::function<void()> wake_;
  std::uint64_t last_request_ = 0;
  std::unique_ptr<Job> current_;
  std::list<std::unique_ptr<Job>> stopping_;
};

}  // namespace pitchlight

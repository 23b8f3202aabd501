#pragma once

#include <exception>
#include <list>
#include <thread>

#include "app/machine.hpp"
#include "render/upload_monitor.hpp"

namespace pitchlight {

// A volume that can be drawn. Until `complete`, it shows the slices that have landed.
struct Volume {
  std::uint64_t request = 0;  // The number that Loader::start returned.
  std::shared_ptr<const VolumeSource> source;
  Selection selection;
  ValueSample values;
  std::unique_ptr<UploadMonitor> monitor;
  std::unique_ptr<Backend> backend;
  std::atomic<bool> complete = false;  // backend->statistics() is valid from then on.

  const VolumeInfo& info() const { return source->info(); }
};

struct LoadRequest {
  std::function<std::shared_ptr<const VolumeSource>(const Progress&)> open;  // Runs on the loader's thread.
  Selection selection;
  Pace pace = Pace::full;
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

 private:
  struct Job;
  void run(Job& job, const LoadRequest& request, const std::stop_token& stop) const;

  Machine machine_;
  std::function<void()> wake_;
  std::uint64_t last_request_ = 0;
  std::unique_ptr<Job> current_;
  std::list<std::unique_ptr<Job>> stopping_;
};

}  // namespace pitchlight

#pragma once

#include <exception>
#include <list>

#include "os/kept_threads.hpp"
#include "render/cache/voxel_cache.hpp"

namespace pitchlight {

struct LoadRequest {
  std::function<VoxelRequest(const Progress&)> open;  // Runs on the loader's thread.
  std::optional<Lease> earlier;                       // What is on show. The loader does not pin it.
  LoadOptions options;                                // The loader sets the progress and the callbacks.
  bool quiet = false;                                 // It wakes nobody until it ends.
};

// What has happened since the last poll. A load that was cancelled or replaced is silent.
struct LoadNews {
  bool crowded = false;  // It waits for leases to be released.
  std::optional<Lease> drawable;
  bool finished = false;
  std::exception_ptr error;  // It has failed. Always a std::exception.
};

struct LoadStatus {
  bool uploading = false;  // Otherwise the file is still being opened or decoded.
  double fraction = 0;
};

// Loads one request at a time in the background. For use from one thread.
class Loader {
 public:
  // `wake` is called from other threads whenever there is something new to show.
  Loader(std::shared_ptr<VoxelCache> cache, std::function<void()> wake);
  ~Loader();
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;

  void start(LoadRequest request);  // Replaces any load in progress, without waiting for it.
  void cancel();

  LoadNews poll();
  std::optional<LoadStatus> status() const;  // Empty when nothing is loading.
  VoxelCache& cache() const { return *cache_; }

 private:
  struct Job;
  void run(Job& job, LoadRequest request, const std::stop_token& stop) const;

  std::shared_ptr<VoxelCache> cache_;
  std::function<void()> wake_;
  KeptThreads threads_;
  std::unique_ptr<Job> current_;
  std::list<std::unique_ptr<Job>> stopping_;
};

}  // namespace pitchlight

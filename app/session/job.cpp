#include "app/session/job.hpp"

#include "render/cache/voxel_cache.hpp"

namespace pitchlight {

Job::Job(Work work, std::function<void()> wake) {
  std::promise<void> promise;
  outcome_ = promise.get_future();
  thread_ = std::jthread([this, work = std::move(work), wake = std::move(wake),
                          promise = std::move(promise)](std::stop_token stop) mutable {
    const auto advance = [&](double fraction) {
      fraction_ = fraction;
      wake();
    };
    try {
      std::exchange(work, nullptr)(
          {std::move(stop), advance});  // It lets go of what it holds before it is seen to end.
      promise.set_value();
    } catch (...) {
      promise.set_exception(std::current_exception());
    }
    wake();
  });
}

Job::Work export_work(Lease lease, SceneFile file, ExportOptions options) {
  return [lease = std::move(lease), file = std::move(file),
          options = std::move(options)](const Progress& progress) mutable {
    const std::unique_ptr<Renderer> renderer = lease.cache()->device()->make_renderer();
    export_scene(*renderer, std::move(lease), file, options, progress);
  };
}

}  // namespace pitchlight

#include "app/workbench/export_job.hpp"

namespace pitchlight {

ExportJob::ExportJob(std::shared_ptr<const Volume> volume, SceneFile file, ExportOptions options,
                     std::function<void()> wake) {
  std::promise<void> promise;
  outcome_ = promise.get_future();
  thread_ =
      std::jthread([this, volume = std::move(volume), file = std::move(file), options = std::move(options),
                    wake = std::move(wake), promise = std::move(promise)](std::stop_token stop) mutable {
        const auto advance = [&](double fraction) {
          fraction_ = fraction;
          wake();
        };
        try {
          export_scene(std::move(volume), file, options, {std::move(stop), advance});
          promise.set_value();
        } catch (...) {
          promise.set_exception(std::current_exception());
        }
        wake();
      });
}

}  // namespace pitchlight

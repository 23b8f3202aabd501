#include "app/loader.hpp"

#include <utility>

namespace pitchlight {
namespace {

// Shared with the volume's monitor, which outlives the job.
struct Gauge {
  std::atomic<bool> uploading = false, unseen = false;
  std::atomic<double> fraction = 0;
};

}  // namespace

struct Loader::Job {
  std::uint64_t request = 0;
  std::shared_ptr<Gauge> gauge = std::make_shared<Gauge>();
  std::mutex mutex;
  std::vector<LoadEvent> events;
  std::atomic<bool> ended = false;
  std::jthread thread;  // Last, so that it is joined before the rest goes.
};

Loader::Loader(Machine machine, std::function<void()> wake)
    : machine_(std::move(machine)), wake_(std::move(wake)) {}

Loader::~Loader() = default;

std::uint64_t Loader::start(LoadRequest request) {
  cancel();
  current_ = std::make_unique<Job>();
  current_->request = ++last_request_;
  current_->thread = std::jthread([this, &job = *current_, request = std::move(request)](
                                      const std::stop_token& stop) { run(job, request, stop); });
  return last_request_;
}

void Loader::cancel() {
  if (!current_) return;
  current_->thread.request_stop();
  stopping_.push_back(std::move(current_));
}

std::vector<LoadEvent> Loader::poll() {
  stopping_.remove_if([](const std::unique_ptr<Job>& job) { return job->ended.load(); });
  if (!current_) return {};
  current_->gauge->unseen = false;
  std::vector<LoadEvent> events;
  {
    const std::scoped_lock lock(current_->mutex);
    events.swap(current_->events);
  }
  if (!events.empty() && events.back().kind != LoadEvent::Kind::drawable) current_.reset();
  return events;
}

std::optional<LoadStatus> Loader::status() const {
  if (!current_) return std::nullopt;
  return LoadStatus{current_->gauge->uploading, current_->gauge->fraction};
}

void Loader::run(Job& job, const LoadRequest& request, const std::stop_token& stop) const {
  // One wake-up stands for every advance until the next poll.
  const Progress progress{stop, [gauge = job.gauge, wake = wake_](double fraction) {
                            gauge->fraction = fraction;
                            if (!gauge->unseen.exchange(true)) wake();
                          }};
  std::shared_ptr<Volume> drawable;
  const auto post = [&](LoadEvent::Kind kind, const std::exception_ptr& error = nullptr) {
    const std::scoped_lock lock(job.mutex);
    job.events.push_back({kind, job.request, drawable, error});
  };
  try {
    const auto volume = std::make_shared<Volume>();
    volume->request = job.request;
    volume->selection = request.selection;
    volume->source = request.open(progress);
    volume->backend = machine_.make_backend(volume->source, request.selection);
    volume->values = sample_values(*volume->source, request.selection);
    volume->monitor = std::make_unique<UploadMonitor>(progress, request.pace);
    job.gauge->uploading = true;
    progress.advance(0);
    drawable = volume;
    post(LoadEvent::Kind::drawable);
    wake_();
    volume->backend->upload(*volume->monitor);
    volume->complete = true;
    post(LoadEvent::Kind::finished);
  } catch (const std::bad_alloc&) {
    post(LoadEvent::Kind::failed,
         std::make_exception_ptr(OutOfMemory("The host ran out of memory while loading.")));
  } catch (const std::exception&) {
    post(LoadEvent::Kind::failed, std::current_exception());
  }
  job.ended = true;
  wake_();
}

}  // namespace pitchlight

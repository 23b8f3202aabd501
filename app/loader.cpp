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
    : residency_(std::make_shared<Residency>(std::move(machine))), wake_(std::move(wake)) {}

Loader::~Loader() = default;

std::uint64_t Loader::start(LoadRequest request) {
  cancel();
  current_ = std::make_unique<Job>();
  current_->request = ++last_request_;
  current_->thread =
      std::jthread([this, &job = *current_, request = std::move(request)](
                       const std::stop_token& stop) mutable { run(job, std::move(request), stop); });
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

const Volume* Loader::peek() const {
  if (!current_) return nullptr;
  const std::scoped_lock lock(current_->mutex);
  return current_->events.empty() ? nullptr : current_->events.front().volume.get();
}

std::optional<LoadStatus> Loader::status() const {
  if (!current_) return std::nullopt;
  return LoadStatus{current_->gauge->uploading, current_->gauge->fraction};
}

void Loader::run(Job& job, LoadRequest request, const std::stop_token& stop) const {
  // One wake-up stands for every advance until the next poll.
  const Progress progress{stop, [gauge = job.gauge, wake = wake_, quiet = request.quiet](double fraction) {
                            gauge->fraction = fraction;
                            if (!quiet && !gauge->unseen.exchange(true)) wake();
                          }};
  std::shared_ptr<Volume> drawable;
  const auto post = [&](LoadEvent::Kind kind, const std::exception_ptr& error = nullptr) {
    const std::scoped_lock lock(job.mutex);
    job.events.push_back({kind, job.request, drawable, error});
  };
  try {
    residency_->load(request.open(progress), request.earlier, progress, request.manner,
                     [&](const std::shared_ptr<Volume>& volume) {
                       job.gauge->uploading = true;
                       drawable = volume;
                       post(LoadEvent::Kind::drawable);
                       if (!request.quiet) wake_();
                     });
    post(LoadEvent::Kind::finished);
  } catch (const std::bad_alloc&) {
    post(LoadEvent::Kind::failed,
         std::make_exception_ptr(OutOfMemory("The host ran out of memory while loading.")));
  } catch (const std::exception&) {
    post(LoadEvent::Kind::failed, std::current_exception());
  }
  // Whoever is woken may want the memory of these.
  request.earlier.reset();
  drawable.reset();
  job.ended = true;
  wake_();
}

}  // namespace pitchlight

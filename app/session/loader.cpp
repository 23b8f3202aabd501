#include "app/session/loader.hpp"

#include <stop_token>
#include <utility>

namespace pitchlight {
namespace {

// Shared with the fields' monitors, which outlive the job.
struct Gauge {
  std::atomic<bool> uploading = false, unseen = false;
  std::atomic<double> fraction = 0;
};

}  // namespace

struct Loader::Job {
  std::shared_ptr<Gauge> gauge = std::make_shared<Gauge>();
  std::mutex mutex;
  LoadNews news;
  std::atomic<bool> ended = false;
  std::stop_source stopping;
  std::shared_future<void> task;

  Job() = default;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() {
    stopping.request_stop();
    if (task.valid()) task.wait();
  }

  LoadNews take_news() {
    const std::scoped_lock lock(mutex);
    return std::exchange(news, {});
  }
};

Loader::Loader(std::shared_ptr<VoxelCache> cache, std::function<void()> wake)
    : cache_(std::move(cache)), wake_(std::move(wake)) {}

Loader::~Loader() = default;

void Loader::start(LoadRequest request) {
  cancel();
  if (request.earlier) request.earlier->release();
  current_ = std::make_unique<Job>();
  current_->task = threads_.start([this, &job = *current_, request = std::move(request)]() mutable {
    run(job, std::move(request), job.stopping.get_token());
  });
}

void Loader::cancel() {
  if (!current_) return;
  current_->stopping.request_stop();
  current_->take_news();  // The next load may want the memory that it pins.
  stopping_.push_back(std::move(current_));
}

LoadNews Loader::poll() {
  stopping_.remove_if([](const std::unique_ptr<Job>& job) { return job->ended.load(); });
  if (!current_) return {};
  current_->gauge->unseen = false;
  LoadNews news = current_->take_news();
  if (news.finished || news.error) current_.reset();
  return news;
}

std::optional<LoadStatus> Loader::status() const {
  if (!current_) return std::nullopt;
  return LoadStatus{current_->gauge->uploading, current_->gauge->fraction};
}

void Loader::run(Job& job, LoadRequest request, const std::stop_token& stop) const {
  const auto post = [&](const auto& change) {
    const std::scoped_lock lock(job.mutex);
    if (!stop.stop_requested()) change(job.news);
  };
  LoadOptions& options = request.options;
  // One wake-up stands for every advance until the next poll.
  options.progress = {stop, [gauge = job.gauge, wake = wake_, quiet = request.quiet](double fraction) {
                        gauge->fraction = fraction;
                        if (!quiet && !gauge->unseen.exchange(true)) wake();
                      }};
  options.on_crowded = [&] {
    post([](LoadNews& news) { news.crowded = true; });
    wake_();
  };
  options.on_drawable = [&](const Lease& lease) {
    job.gauge->uploading = true;
    post([&](LoadNews& news) { news.drawable = lease; });
    if (!request.quiet) wake_();
  };
  std::exception_ptr error;
  try {
    cache_->load(request.open(options.progress), request.earlier ? &*request.earlier : nullptr, options);
  } catch (const std::bad_alloc&) {
    error = std::make_exception_ptr(OutOfMemory("The host ran out of memory while loading."));
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  post([&](LoadNews& news) {
    news.finished = !error;
    news.error = error;
  });
  job.ended = true;
  wake_();
}

}  // namespace pitchlight

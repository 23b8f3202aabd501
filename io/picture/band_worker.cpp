#include "io/picture/band_worker.hpp"

namespace pitchlight {

BandWorker::BandWorker(std::function<void(const Image&)> take, std::function<void()> finish)
    : take_(std::move(take)),
      finish_(std::move(finish)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void BandWorker::run(const std::stop_token& stop) {
  std::exception_ptr error;
  try {
    while (true) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, stop, [this] { return closed_ || !bands_.empty(); });
      if (stop.stop_requested() || bands_.empty()) break;
      const Image band = std::move(bands_.front());
      bands_.pop_front();
      pixels_ -= band.pixels.size();
      changed_.notify_all();
      lock.unlock();
      take_(band);
    }
    if (!stop.stop_requested()) finish_();
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  error_ = error;
  ended_ = true;
  changed_.notify_all();
}

void BandWorker::push(Image band) {
  constexpr std::size_t most_pixels = std::size_t{3840} * 2160;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return ended_ || pixels_ < most_pixels; });
  if (error_) std::rethrow_exception(error_);
  pixels_ += band.pixels.size();
  bands_.push_back(std::move(band));
  changed_.notify_all();
}

void BandWorker::close() {
  const std::scoped_lock lock(mutex_);
  if (error_) std::rethrow_exception(error_);
  closed_ = true;
  changed_.notify_all();
}

void BandWorker::wait() {
  close();
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return ended_; });
  if (error_) std::rethrow_exception(error_);
}

}  // namespace pitchlight

#include "render/bricks/brick_loader.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "render/base/stopwatch.hpp"

namespace pitchlight {
namespace {

constexpr std::size_t batches_remembered = 64;

void check_checksums(const BrickLayout& layout, const BatchRecord& batch) {
  for (const StagedBrick& brick : batch.bricks) {
    if (brick.host_checksum == brick.texture_checksum) continue;
    const BrickName name = layout.name_of(brick.page);
    throw DeviceError(fmt::format(
        "The upload of brick {} of level {} of {} is wrong: slot {} does not hold what was sent.",
        to_string(name.place), name.level, layout.levels().front().source->info().name, brick.slot));
  }
}

}  // namespace

BrickLoader::BrickLoader(const Job& job, std::span<std::unique_ptr<BrickLane>> lanes)
    : job_(job), table_(job.layout, job.slots), workers_(lanes.size()) {
  for (int number = 0; std::unique_ptr<BrickLane> & lane : lanes)
    threads_.emplace_back(
        [this, own = number++, &lane](const std::stop_token& stop) { run(own, lane, stop); });
}

BrickLoader::~BrickLoader() {
  for (std::jthread& thread : threads_) thread.request_stop();
  const std::scoped_lock lock(mutex_);
  for (Worker& worker : workers_) worker.cancel.request_stop();
}

Detail BrickLoader::ask(const Feedback& feedback, Fetching fetching) {
  const std::scoped_lock lock(mutex_);
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  if (fetching == Fetching::none) return table_.judge(feedback);
  Detail detail = table_.ask(feedback, fetching);
  for (Worker& worker : workers_) {
    if (std::ranges::all_of(worker.bricks,
                            [this](const StagedBrick& brick) { return table_.is_unwanted(brick.page); }))
      worker.cancel.request_stop();
  }
  if (table_.queued() > 0) work_.notify_all();
  return detail;
}

void BrickLoader::load_last_level(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  table_.ask_for_last_level();
  work_.notify_all();
  if (!progress_.wait(lock, stop, [this] { return !table_.busy(); })) throw Cancelled();
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void BrickLoader::wait(std::chrono::duration<double, std::milli> patience,
                       const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  progress_.wait_for(lock, stop, patience, [this] { return !table_.busy(); });
}

BrickReport BrickLoader::report() const {
  const std::scoped_lock lock(mutex_);
  BrickReport report{.batches = batches_};
  table_.describe(report);
  return report;
}

template <class Settle>
void BrickLoader::settle(Worker& worker, std::size_t index, const Settle& how) {
  const std::scoped_lock lock(mutex_);
  how(worker.bricks[index]);
  worker.bricks.erase(worker.bricks.begin() + static_cast<std::ptrdiff_t>(index));
}

void BrickLoader::load(Worker& worker, BrickLane& lane, int number) {
  const Stopwatch stopwatch;
  BatchRecord batch{.lane = number};
  const std::stop_token cancel = worker.cancel.get_token();
  for (std::size_t i = 0; i < worker.bricks.size();) {
    try {
      if (cancel.stop_requested()) throw Cancelled();
      const PageNumber page = worker.bricks[i].page;
      if (job_.layout.levels().front().source->on_device() != nullptr) {
        lane.stage_from_device(i, job_.layout, page, job_.selection);
      } else {
        job_.layout.read(page, job_.selection, lane.staging(i), cancel);
      }
      batch.bricks.push_back(worker.bricks[i++]);
    } catch (const Cancelled&) {
      settle(worker, i, [this](const StagedBrick& brick) { table_.give_back(brick); });
    } catch (const InputError& error) {
      settle(worker, i, [&](const StagedBrick& brick) { table_.fail(brick, error.what()); });
    }
  }
  if (batch.bricks.empty()) return;
  batch.read_ms = stopwatch.ms();
  lane.send(job_.format, batch);

  const std::scoped_lock lock(mutex_);
  batch.number = ++batch_count_;
  if (batches_.size() == batches_remembered) batches_.pop_front();
  check_checksums(job_.layout, batches_.emplace_back(batch));
  for (const StagedBrick& brick : batch.bricks) table_.land(brick);
  worker.bricks.clear();
}

void BrickLoader::run(int number, std::unique_ptr<BrickLane>& lane, const std::stop_token& stop) {
  // Decoding can fill every core, and the window must not wait for it. Failing that, it only runs as before.
  static_cast<void>(
      setpriority(PRIO_PROCESS, gettid(), std::min(getpriority(PRIO_PROCESS, gettid()) + 5, 19)));
  Worker& worker = workers_[number];
  std::unique_lock lock(mutex_);
  while (work_.wait(lock, stop, [this] { return table_.queued() > 0; }) && !stop.stop_requested()) {
    // Short batches while there is little to do, so that every lane has some of it.
    const std::size_t count = std::clamp<std::size_t>(table_.queued() / (2 * workers_.size()), 1, job_.batch);
    while (worker.bricks.size() < count) worker.bricks.push_back(table_.take());
    worker.cancel = {};
    lock.unlock();
    try {
      if (!lane) lane = job_.pool.make_lane(job_.format.stored, job_.batch);
      load(worker, *lane, number);
      lock.lock();
    } catch (const std::exception&) {
      lock.lock();
      error_ = std::current_exception();
      for (const StagedBrick& brick : std::exchange(worker.bricks, {})) table_.give_back(brick);
    }
    if (!table_.busy()) progress_.notify_all();
  }
}

}  // namespace pitchlight

#include "app/gui/lab/lab_session.hpp"

#include <utility>

#include "os/process.hpp"

namespace pitchlight::gui {
namespace {

constexpr ImageSize picture_size{400, 400};
constexpr int rounds_a_frame = 2,
              rounds_before_restart = 120;  // The second of two reads what the first wrote.

}  // namespace

LabSession::LabSession(const Device& device, std::shared_ptr<const VolumeSource> source, Selection selection)
    : device_(device.shared_from_this()), source_(source), selection_(selection) {
  job_.start([this, source = std::move(source)](const Progress& progress) -> Commit {
    auto made = std::make_shared<const lab::Lab>(lab::Subject(*source, selection_, progress),
                                                 lab_gpu(*device_), find_own_program("pitchlight"));
    return [this, made] { lab_ = made; };
  });
}

void LabSession::start_run(const std::string& id, const std::function<lab::Result()>& run) {
  job_case_ = running_ = id;
  job_.start([this, id, run](const Progress&) -> Commit {
    return [this, id, result = std::make_shared<const lab::Result>(run())] {
      if (running_ == id) entries_[id] = {result};
    };
  });
}

void LabSession::start_painting(const std::shared_ptr<const lab::Result>& result,
                                const lab::Case* simulated) {
  const bool restart = pictures_.of != result || (simulated != nullptr && rounds_ >= rounds_before_restart);
  if (restart) rounds_ = 0;
  Pictures next{result,
                turn,
                {},
                pictures_.of == result && pictures_.turn == turn ? pictures_.meant : Image{},
                pictures_.serial + 1};
  job_.start(
      [this, next, simulated, state = simulated_, rounds = rounds_](const Progress&) mutable -> Commit {
        if (simulated != nullptr) {
          if (rounds == 0) state = lab_->subject().specimen(simulated->tried.format, simulated->tried.size);
          state = lab_->advance(*simulated, state, rounds_a_frame);
          rounds += rounds_a_frame;
        }
        const LabPainter painter(*device_, lab_->subject(), next.of->meant);
        next.got = painter.paint(rounds > 0 ? state : next.of->got, picture_size, next.turn.x, next.turn.y);
        if (next.meant.pixels.empty())
          next.meant = painter.paint(next.of->meant, picture_size, next.turn.x, next.turn.y);
        return [this, next, state, rounds] {
          pictures_ = next;
          simulated_ = state;
          rounds_ = rounds;
        };
      });
}

bool LabSession::update(const std::string& shown) {
  const bool ended = job_.ready();
  if (ended) {
    try {
      job_.take()();
    } catch (const std::exception& error) {
      if (job_case_) {
        entries_[*job_case_] = {nullptr, error.what()};
      } else {
        failure_ = error.what();
      }
    }
    job_case_.reset();
  }
  if (!busy() && lab_) start_next(shown);
  return ended;
}

void LabSession::start_next(const std::string& shown) {
  if (const auto play = std::exchange(play_, std::nullopt)) {
    return start_run(play->to_case().id, [this, play] { return lab_->run(*play); });
  }
  const lab::Case* simulated = nullptr;
  for (const lab::Case& which : lab_->cases()) {
    if (which.id != shown && !(shown.empty() && which.group == lab::Group::right_path)) continue;
    if (!entries_.contains(which.id)) return start_run(which.id, [this, &which] { return lab_->run(which); });
    if (simulating && which.tried.reading.diffuses) simulated = &which;
  }
  const Entry* current = entry(shown);
  if (current == nullptr || !current->result || !failure_.empty()) return;
  if (pictures_.of != current->result || pictures_.turn != turn || simulated != nullptr)
    start_painting(current->result, simulated);
}

const LabSession::Entry* LabSession::entry(const std::string& id) const {
  const auto found = entries_.find(id);
  return found == entries_.end() ? nullptr : &found->second;
}

void LabSession::forget(const std::string& id) {
  entries_.erase(id);
  if (running_ == id) running_.clear();
  failure_.clear();
}

}  // namespace pitchlight::gui

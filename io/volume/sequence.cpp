#include "io/volume/sequence.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/volume/kept_levels.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

bool same_values(const VolumeInfo& a, const VolumeInfo& b) {
  return a.type == b.type && a.slope == b.slope && a.intercept == b.intercept && a.padding == b.padding;
}

bool fits_float32(const VolumeInfo& info) {
  return bytes_of(info.type) <= 2 || info.type == VoxelType::float32;
}

// A stored value of `step` as one of `whole`.
double restated(double stored, const VolumeInfo& step, const VolumeInfo& whole) {
  if (step.padding && step.padding->holds(stored)) {
    if (whole.padding) return whole.padding->low;
    if (is_floating(whole.type)) return NAN;
  }
  return (step.to_physical(stored) - whole.intercept) / whole.slope;
}

// The step on show, the next one and a spare. Decoding is slow, so more decoded steps are kept if there is
// room.
std::size_t steps_to_keep(const VolumeInfo& step, bool streamed) {
  constexpr std::uint64_t fewest = 3, most = 256;
  const std::uint64_t room = memory_allowance() / 4;
  return streamed ? fewest : std::clamp(room / step.stored_bytes() / step.channels, fewest, most);
}

// False where a whole-number type cannot hold a value.
template <class Stored>
bool encode(std::span<const double> values, std::endian order, std::span<std::byte> out) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    double value = values[i];
    if constexpr (std::is_integral_v<Stored>) {
      value = std::round(value);
      if (!(std::abs(value - values[i]) < 1e-6) ||
          value < static_cast<double>(std::numeric_limits<Stored>::min()) ||
          value >= std::ldexp(1, std::numeric_limits<Stored>::digits))
        return false;
    }
    auto bytes = std::bit_cast<std::array<std::byte, sizeof(Stored)>>(static_cast<Stored>(value));
    if (order != std::endian::native) std::ranges::reverse(bytes);
    std::ranges::copy(bytes, &out[i * sizeof(Stored)]);
  }
  return true;
}

}  // namespace

SequenceSource::SequenceSource(StepFiles files, std::shared_ptr<const VolumeSource> first, StepReader reader,
                               const Progress& progress)
    : steps_(std::move(files.steps)),
      list_(std::move(files.list)),
      reader_(std::move(reader)),
      step_choices_(choices_of(*first)),
      info_(first->info()),
      order_(first->byte_order()),
      chunk_size_(first->chunk_size()),
      described_(steps_.size()) {
  if (first->level_store())
    level_store_ = level_store_by_step([this](std::uint64_t frame) { return step(frame)->level_store(); });
  described_.front() = info_;
  check_step(0, info_);
  const bool streamed = first->file_layout({}).has_value();
  most_open_ = steps_to_keep(info_, streamed);
  survey_steps(streamed, progress);
  info_.name = printable(files.pattern);
  info_.frames = steps_.size();
  open_steps_.push_back(std::make_shared<OpenStep>());
  open_steps_.front()->source = std::move(first);
}

Paths SequenceSource::files() const {
  Paths all = steps_;
  if (!list_.empty()) all.push_back(list_);
  return all;
}

// Scanners give each step a slope of its own, and then only floats hold them all.
void SequenceSource::survey_steps(bool streamed, const Progress& progress) {
  std::atomic<std::size_t> done = 0;
  tbb::parallel_for(std::size_t{1}, steps_.size(), [&](std::size_t frame) {
    described_[frame] = streamed ? open_step(frame)->info() : reader_.describe(steps_[frame]);
    progress.advance(static_cast<double>(++done) / static_cast<double>(steps_.size()));
  });
  bool alike = true, narrow = fits_float32(info_);
  for (std::size_t frame = 1; frame < steps_.size(); ++frame) {
    const std::optional<VolumeInfo>& step = described_[frame];
    if (step) check_step(frame, *step);
    alike = alike && (!step || same_values(*step, info_));
    narrow = narrow && (!step || fits_float32(*step));
  }
  if (alike) return;
  info_.type = narrow ? VoxelType::float32 : VoxelType::float64;
  info_.padding.reset();
  info_.slope = 1;
  info_.intercept = 0;
  order_ = std::endian::native;
}

void SequenceSource::check_step(std::uint64_t frame, const VolumeInfo& step) const {
  const auto shape = [](const VolumeInfo& of) {
    return to_string(of.size) + " voxels" +
           (of.channels > 1 ? fmt::format(" in {} channels", of.channels) : "");
  };
  if (step.frames > 1)
    refuse(steps_[frame], "This file has time steps of its own, so it cannot be one step of a sequence.");
  if (step.size == info_.size && step.channels == info_.channels) return;
  refuse(steps_[frame],
         fmt::format("Step {} is {}, but the first, {}, is {}. The steps of a sequence must all "
                     "have one size.",
                     frame, shape(step), printable(steps_.front().filename().string()), shape(info_)));
}

std::shared_ptr<const VolumeSource> SequenceSource::open_step(std::uint64_t frame) const {
  try {
    return reader_.open(steps_[frame]);
  } catch (const InputError& error) {
    // A plain error, since no other layout or series can be chosen for one step.
    throw InputError(
        fmt::format("Step {} of the sequence cannot be read as the first is. {}", frame, error.what()));
  }
}

std::shared_ptr<const VolumeSource> SequenceSource::step(std::uint64_t frame) const {
  std::shared_ptr<OpenStep> entry;
  {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(open_steps_, frame, &OpenStep::frame);
    if (found == open_steps_.end()) {
      open_steps_.push_front(std::make_shared<OpenStep>());
      open_steps_.front()->frame = frame;
      if (open_steps_.size() > most_open_) open_steps_.pop_back();
    } else {
      open_steps_.splice(open_steps_.begin(), open_steps_, found);
    }
    entry = open_steps_.front();
  }
  // Only those who want this step wait while it is decoded.
  const std::scoped_lock lock(entry->opening);
  if (!entry->source) {
    std::shared_ptr<const VolumeSource> source = open_step(frame);
    check_step(frame, source->info());
    entry->source = std::move(source);
  }
  return entry->source;
}

VolumeInfo SequenceSource::info_at(std::uint64_t frame) const {
  check_selection(info_, {0, frame});
  std::unique_lock lock(mutex_);
  if (!described_[frame]) {
    lock.unlock();
    const std::shared_ptr<const VolumeSource> source = step(frame);
    lock.lock();
    described_[frame] = source->info();
  }
  const VolumeInfo& own = described_[frame].value();
  VolumeInfo info = info_;
  info.index_to_world = own.index_to_world;
  info.patient_oriented = own.patient_oriented;
  info.in_millimetres = own.in_millimetres;
  info.notes = own.notes;
  return info;
}

bool SequenceSource::stores_alike(const VolumeSource& step) const {
  return same_values(step.info(), info_) && (step.byte_order() == order_ || bytes_of(info_.type) == 1);
}

void SequenceSource::read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                                 const std::stop_token& stop) const {
  const std::shared_ptr<const VolumeSource> source = step(selection.frame);
  if (stores_alike(*source)) return source->read(region, {selection.channel, 0}, out, stop);
  const VolumeInfo& own = source->info();
  std::vector<std::byte> stored(region.size.voxels() * bytes_of(own.type));
  source->read(region, {selection.channel, 0}, stored, stop);
  std::vector<double> values(region.size.x);
  for (std::uint64_t first = 0; first < region.size.voxels(); first += values.size()) {
    decode_voxels(std::span(stored).subspan(first * bytes_of(own.type)), own.type, source->byte_order(),
                  values);
    for (double& value : values) value = restated(value, own, info_);
    const auto row = out.subspan(first * bytes_of(info_.type));
    if (visit_type(info_.type, [&]<class Stored>(Stored) { return encode<Stored>(values, order_, row); }))
      continue;
    refuse(steps_[selection.frame], fmt::format("Step {} holds {} values that the first step's {} cannot.",
                                                selection.frame, name_of(own.type), name_of(info_.type)));
  }
}

std::optional<FileLayout> SequenceSource::file_layout(Selection selection) const {
  const std::shared_ptr<const VolumeSource> source = step(selection.frame);
  return stores_alike(*source) ? source->file_layout({selection.channel, 0}) : std::nullopt;
}

}  // namespace pitchlight::io

#include "render/volume/label_ids.hpp"

#include <fmt/core.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <unordered_set>

#include "render/base/quantities.hpp"
#include "render/kernel/texel.hpp"
#include "render/volume/device_voxels.hpp"

namespace pitchlight {
namespace {

template <class Stored>
LabelId id_of(const VolumeInfo& info, Stored stored) {
  // A double does not hold every 64-bit id.
  if (std::is_integral_v<Stored> && info.slope == 1 && info.intercept == 0)
    return stored > 0 ? static_cast<LabelId>(stored) : 0;
  const double value = info.to_physical(static_cast<double>(stored));
  if (!std::isfinite(value)) return 0;
  if (value != std::floor(value) || value >= 0x1p64) {
    throw InputError(fmt::format(
        "{} is not a segmentation: it holds {:.7g}, and labels are whole numbers of up to 64 bits.",
        info.name, value));
  }
  return value > 0 ? static_cast<LabelId>(value) : 0;
}

// Calls `visit(id, first, end)` for each run of equal voxels. Labels come in long runs, so that is quick.
template <class Visit>
void for_each_run(const VolumeSource& source, std::span<const std::byte> voxels, Visit visit) {
  visit_type(source.info().type, [&]<class Stored>(Stored) {
    const auto bits_at = [&](std::size_t index) {
      kernel::BitsOf<Stored> bits;
      std::memcpy(&bits, &voxels[index * sizeof bits], sizeof bits);
      return bits;
    };
    const bool swap = source.byte_order() != std::endian::native;
    for (std::size_t first = 0, end = 0, count = voxels.size() / sizeof(Stored); first < count; first = end) {
      const auto bits = bits_at(first);
      while (end < count && bits_at(end) == bits) ++end;
      visit(id_of(source.info(), std::bit_cast<Stored>(swap ? kernel::swap_bytes(bits) : bits)), first, end);
    }
  });
}

void check_count(const std::string& name, std::size_t count) {
  if (count > most_labels)
    throw InputError(fmt::format("{} holds more than {} different labels.", name, grouped(most_labels)));
}

std::vector<LabelId> each_once(std::vector<LabelId> ids, const std::string& name) {
  std::erase(ids, 0);
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  check_count(name, ids.size());
  return ids;
}

class NumberedSource final : public VolumeSource {
 public:
  NumberedSource(std::shared_ptr<const VolumeSource> labels, std::shared_ptr<LabelNumbers> numbers)
      : labels_(std::move(labels)),
        numbers_(std::move(numbers)),
        info_(labels_->info()),
        as_stored_(ids_are_numbers(info_)) {
    if (as_stored_) return;
    info_.type = number_type(info_);
    info_.slope = 1;
    info_.intercept = 0;
    info_.padding.reset();
    if (const DeviceVoxels* device = labels_->on_device()) device_ = device->numbered(numbers_->ids_from(0));
  }

  const VolumeInfo& info() const override { return info_; }
  std::endian byte_order() const override { return as_stored_ ? labels_->byte_order() : std::endian::native; }
  const DeviceVoxels* on_device() const override { return as_stored_ ? labels_->on_device() : device_.get(); }
  Size3 chunk_size() const override { return labels_->chunk_size(); }

 private:
  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& stop) const override {
    std::vector<std::byte> wide(as_stored_ ? 0 : region.size.voxels() * bytes_of(labels_->info().type));
    const std::span<std::byte> stored = as_stored_ ? out : wide;
    labels_->read(region, selection, stored, stop);
    std::unordered_map<LabelId, std::uint32_t> met{{0, 0}};  // It spares the lock.
    for_each_run(*labels_, stored, [&](LabelId id, std::size_t first, std::size_t end) {
      const auto [found, is_new] = met.try_emplace(id);
      if (is_new) found->second = numbers_->number_of(id);
      for (; first < end && !as_stored_; ++first)
        std::memcpy(&out[first * sizeof found->second], &found->second, sizeof found->second);
    });
  }

  std::shared_ptr<const VolumeSource> labels_;
  std::shared_ptr<LabelNumbers> numbers_;
  VolumeInfo info_;
  bool as_stored_;
  DeviceVoxels::Shared device_;
};

}  // namespace

std::vector<LabelId> find_label_ids(const VolumeSource& source, Selection selection,
                                    const Progress& progress) {
  const VolumeInfo& info = source.info();
  if (source.on_device() != nullptr) return label_ids_on_device(source, {{}, info.size}, selection);
  tbb::enumerable_thread_specific<std::unordered_set<LabelId>> found;
  std::atomic<std::uint64_t> slices_done = 0;
  tbb::parallel_for(std::uint64_t{0}, info.size.z, [&](std::uint64_t z) {
    read_in_pieces(source, selection, z, [&](std::span<const std::byte> piece) {
      std::unordered_set<LabelId>& ids = found.local();
      for_each_run(source, piece, [&](LabelId id, std::size_t, std::size_t) { ids.insert(id); });
      check_count(info.name, ids.size() - 1);
    });
    progress.advance(static_cast<double>(++slices_done) / static_cast<double>(info.size.z));
  });
  std::vector<LabelId> ids;
  for (const auto& some : found) ids.insert(ids.end(), some.begin(), some.end());
  return each_once(std::move(ids), info.name);
}

std::vector<LabelId> label_ids_on_device(const VolumeSource& source, const Region& region,
                                         Selection selection) {
  const std::vector<std::byte> values =
      source.on_device()->distinct_values(region, selection, most_labels + 1);
  std::vector<LabelId> ids(values.size() / bytes_of(source.info().type));
  decode_label_ids(source, values, ids);
  // Those that are left out may be labels, even where most of the others are negative.
  check_count(source.info().name, ids.size() - 1);
  return each_once(std::move(ids), source.info().name);
}

void decode_label_ids(const VolumeSource& source, std::span<const std::byte> stored, std::span<LabelId> ids) {
  for_each_run(source, stored, [&](LabelId id, std::size_t first, std::size_t end) {
    std::ranges::fill(ids.subspan(first, end - first), id);
  });
}

LabelId read_label(const VolumeSource& source, Selection selection, Index3 voxel) {
  std::vector<std::byte> stored(bytes_of(source.info().type));
  source.read({voxel, {1, 1, 1}}, selection, stored);
  LabelId found = 0;
  decode_label_ids(source, stored, {&found, 1});
  return found;
}

bool ids_are_numbers(const VolumeInfo& labels) {
  return bytes_of(labels.type) <= 2 && labels.slope == 1 && labels.intercept == 0;
}

VoxelType number_type(const VolumeInfo& labels) {
  return ids_are_numbers(labels) ? labels.type : VoxelType::uint32;
}

std::uint32_t LabelNumbers::number_of(LabelId id) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = numbers_.find(id); found != numbers_.end()) return found->second;
  check_count(name_, ids_.size() + 1);
  ids_.push_back(id);
  return numbers_[id] = static_cast<std::uint32_t>(own_numbers_ ? id : ids_.size());
}

LabelId LabelNumbers::id_of(std::uint64_t number) const {
  if (number == 0 || own_numbers_) return number;
  const std::scoped_lock lock(mutex_);
  return ids_.at(number - 1);
}

std::size_t LabelNumbers::count() const {
  const std::scoped_lock lock(mutex_);
  return ids_.size();
}

std::vector<LabelId> LabelNumbers::ids_from(std::size_t first) const {
  const std::scoped_lock lock(mutex_);
  return {ids_.begin() + static_cast<std::ptrdiff_t>(first), ids_.end()};
}

std::shared_ptr<const VolumeSource> numbered(std::shared_ptr<const VolumeSource> labels,
                                             std::shared_ptr<LabelNumbers> numbers) {
  return std::make_shared<NumberedSource>(std::move(labels), std::move(numbers));
}

SharedSource with_overlaps(const SharedSource& labels) {
  const SharedSource sets = labels->overlaps();
  return sets ? sets : labels;
}

std::vector<LabelId> ids_at(const VolumeInfo& labels, LabelId value) {
  if (!labels.label_sets.empty()) return labels.label_sets.at(value);
  return value == 0 ? std::vector<LabelId>() : std::vector{value};
}

std::string label_channels_note(const VolumeInfo& labels) {
  if (labels.channels == 1) return "";
  return fmt::format("{} has {} channels. Only the first is read as label ids.", labels.name,
                     labels.channels);
}

}  // namespace pitchlight

#include "render/frame/pager.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace pitchlight {
namespace {

constexpr std::size_t miss_words = sizeof(kernel::Miss) / sizeof(std::uint32_t);

}  // namespace

void Pager::start(const Device& device, const BrickField& field, const Options& options) {
  field_ = field.serial();
  options_ = options;
  cursor_.reset();
  misses_.clear();
  slots_ = field.shape().slots;
  levels_ = field.layout().views(options.world_length);
  device_levels_.assign(device, levels_);
  const std::vector<std::uint32_t> unknown(field.layout().pages());
  words_.assign(device, unknown);
  words_.settle();
  cells_.resize(device, options.own_cells ? slots_ * kernel::cells_per_brick : 0);
  cleared_.assign(1 + divide_up(slots_, sizeof(std::uint32_t)), 0);
  feedback_.assign(first_miss() + kernel::most_misses * miss_words, 0);
  device_feedback_.resize(device, feedback_.size());
}

void Pager::list_work(const BrickField& field, const LayerPlan& layer) {
  std::vector<std::pair<PageNumber, PageRecord>> pages;
  field.loader().read_table([&](const BrickTable& table) {
    for (const PageNumber page : table.changes(cursor_)) pages.emplace_back(page, table.page(page));
    // Rays have marked these words.
    for (const kernel::Miss miss : misses_) pages.emplace_back(miss.page, table.page(miss.page));
  });
  std::ranges::sort(pages, {}, &std::pair<PageNumber, PageRecord>::first);
  pages.erase(std::ranges::unique(pages, {}, &std::pair<PageNumber, PageRecord>::first).begin(), pages.end());

  changes_.clear();
  jobs_.clear();
  const float to_value = 1.0f / static_cast<float>(field.format().full_scale);
  for (const auto& [page, record] : pages) {
    std::uint32_t word = record.state == BrickState::failed ? kernel::page::failed : 0;
    if (record.measured && options_.own_cells && options_.skips_bricks &&
        kernel::classify_cell(layer.rules, layer.params.transfer,
                              {record.range.low * to_value, record.range.high * to_value})
                .clearance > 0) {
      word = kernel::page::clear;
    } else if (record.state == BrickState::resident) {
      word = record.slot + 1;
      const glm::dvec3 scale = field.layout().levels()[field.layout().name_of(page).level].scale;
      if (options_.own_cells)
        jobs_.push_back({record.slot, static_cast<float>(std::cbrt(scale.x * scale.y * scale.z))});
    }
    changes_.push_back({page, word});
  }
}

kernel::PageView Pager::prepare(const Device& device, const BrickField& field, const LayerPlan& layer,
                                const Options& options, PagingWork& work) {
  if (field.serial() != field_ || options != options_) start(device, field, options);
  if (std::exchange(rules_, layer.rules) != layer.rules || layer.table_changed) cursor_.reset();
  list_work(field, layer);
  misses_.clear();
  // Growing would free device memory, which waits for every loader.
  device_changes_.reserve(device,
                          std::bit_ceil(std::max(changes_.size(), 2 * std::size_t{kernel::most_misses})));
  device_jobs_.reserve(device, slots_);
  device_changes_.assign(device, changes_);
  device_jobs_.assign(device, jobs_);
  device_feedback_.assign(device, cleared_);
  work = {device_changes_.data(), changes_.size(), device_jobs_.data(), jobs_.size(), cells_.data()};

  const bool averages = layer.rules.marcher == kernel::Marcher::mean && std::isfinite(layer.rules.threshold);
  std::uint32_t* feedback = device_feedback_.data();
  return {.words = words_.data(),
          .levels = device_levels_.data(),
          .level_count = static_cast<int>(levels_.size()),
          .true_levels = static_cast<int>(field.layout().true_levels()),
          .cells = cells_.data(),
          .ranges = {field.pool().cell_ranges(), static_cast<int>(bytes_of(field.format().texel))},
          .clear_value = averages ? layer.rules.threshold : NAN,
          .miss_count = feedback,
          .misses = reinterpret_cast<kernel::Miss*>(feedback + first_miss()),
          .used = reinterpret_cast<std::uint8_t*>(feedback + 1)};
}

void Pager::read_feedback() {
  device_feedback_.read(std::span(feedback_).first(first_miss()));
  misses_.resize(std::min(feedback_.front(), kernel::most_misses));
  if (misses_.empty()) return;
  device_feedback_.read(std::span(feedback_).first(first_miss() + misses_.size() * miss_words));
  std::memcpy(misses_.data(), &feedback_[first_miss()], misses_.size() * sizeof(kernel::Miss));
}

Feedback Pager::feedback() const {
  return {{reinterpret_cast<const std::uint8_t*>(&feedback_[1]), slots_}, misses_};
}

}  // namespace pitchlight

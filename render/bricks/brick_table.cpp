#include "render/bricks/brick_table.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace pitchlight {
namespace {

using kernel::Miss;

// Long enough that a brick which drops out of one frame's wishes is not read twice.
constexpr auto patience = std::chrono::milliseconds(250);
constexpr auto time_to_retry = std::chrono::seconds(10);

// Neighbours share chunks, so in this order they find them decoded.
std::uint64_t z_order(Index3 place) {
  std::uint64_t code = 0;
  for (int bit = 0; bit < 16; ++bit)
    code |= ((place.x >> bit & 1) | (place.y >> bit & 1) << 1 | (place.z >> bit & 1) << 2) << 3 * bit;
  return code;
}

// Keeps each page's most urgent entry, and puts the most urgent first.
void sort_by_urgency(const BrickLayout& layout, std::vector<Miss>& wanted) {
  std::ranges::sort(wanted, {}, [](Miss miss) { return std::pair(miss.page, miss.rank); });
  wanted.erase(std::ranges::unique(wanted, {}, &Miss::page).begin(), wanted.end());
  std::vector<std::tuple<std::uint32_t, int, std::uint64_t, PageNumber>> keys;
  keys.reserve(wanted.size());
  for (const Miss miss : wanted) {
    const BrickName name = layout.name_of(miss.page);
    keys.emplace_back(miss.rank, -static_cast<int>(name.level), z_order(name.place), miss.page);
  }
  std::ranges::sort(keys);
  std::ranges::transform(keys, wanted.begin(),
                         [](const auto& key) { return Miss{std::get<3>(key), std::get<0>(key)}; });
}

}  // namespace

BrickTable::BrickTable(const BrickLayout& layout, std::size_t slots)
    : layout_(layout), pages_(layout.pages()), slots_(slots), free_(slots) {
  std::iota(free_.rbegin(), free_.rend(), 0);
}

Detail BrickTable::judge(const Feedback& feedback) const {
  Detail detail;
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (feedback.used[slot] == 0 || !slots_[slot].page) continue;
    const std::size_t level = std::min(layout_.name_of(*slots_[slot].page).level, layout_.true_levels() - 1);
    detail.finest_level = std::min(detail.finest_level, level);
    detail.coarsest_level = std::max(detail.coarsest_level, level);
    ++detail.used;
  }
  for (const Miss miss : feedback.misses) {
    // One that has failed only since the frame began is not yet marked in it.
    const bool marked = miss.rank == kernel::rank_of_failure && failures_.contains(miss.page);
    if (marked) detail.failure = failures_.at(miss.page).why;
    detail.missing += marked ? 0 : 1;
  }
  return detail;
}

// Also notes which of the bricks that are on their way, or have just come, are still wanted.
std::vector<Miss> BrickTable::wanted_by(const Feedback& feedback, Fetching fetching) {
  std::vector<Miss> all(feedback.misses.begin(), feedback.misses.end()), wanted;
  if (fetching == Fetching::watching) add_forerunners(all);
  const Clock::time_point now = Clock::now();
  for (const Miss miss : all) {
    const PageRecord& record = pages_[miss.page];
    if (const auto found = loading_.find(miss.page); found != loading_.end()) {
      found->second = now;
    } else if (record.state == BrickState::resident) {
      slots_[record.slot].last_frame = frame_;
    } else if (record.state == BrickState::absent ||
               (fetching == Fetching::watching && now - failures_.at(miss.page).when > time_to_retry)) {
      wanted.push_back(miss);
    }
  }
  sort_by_urgency(layout_, wanted);
  return wanted;
}

// A level two steps coarser has a sixty-fourth of the voxels, so it shows much sooner what is to come.
void BrickTable::add_forerunners(std::vector<Miss>& wanted) const {
  if (4 * wanted.size() > slots_.size()) return;
  for (std::size_t i = 0, count = wanted.size(); i < count; ++i) {
    const std::size_t level = layout_.name_of(wanted[i].page).level + 2;
    if (level >= layout_.true_levels() || layout_.levels()[level].built) continue;
    const PageNumber page = layout_.page_at(level, layout_.centre_of(wanted[i].page));
    if (!pages_[page].measured && pages_[page].state != BrickState::failed) wanted.push_back({page, 0});
  }
}

std::vector<std::uint32_t> BrickTable::spare_slots() const {
  std::vector<std::uint32_t> spare;
  for (std::uint32_t index = 0; index < slots_.size(); ++index) {
    const Slot& slot = slots_[index];
    if (slot.page && !slot.pinned && slot.last_frame < frame_) spare.push_back(index);
  }
  return spare;
}

void BrickTable::evict(std::vector<std::uint32_t> spare, std::size_t count) {
  const auto end = spare.begin() + static_cast<std::ptrdiff_t>(count);
  std::ranges::nth_element(spare, end, {}, [this](std::uint32_t slot) { return slots_[slot].last_frame; });
  for (const std::uint32_t slot : std::span(spare).first(count)) {
    const PageNumber page = *std::exchange(slots_[slot].page, std::nullopt);
    pages_[page].state = BrickState::absent;
    note_change(page);
    free_.push_back(slot);
  }
  counts_.evictions += count;
}

Detail BrickTable::ask(const Feedback& feedback, Fetching fetching) {
  ++frame_;
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (feedback.used[slot] != 0) slots_[slot].last_frame = frame_;
  }
  Detail detail = judge(feedback);
  counts_.misses += detail.missing;
  std::vector<Miss> wanted = wanted_by(feedback, fetching);
  std::vector<PageNumber> dropped = std::exchange(queue_, {});
  if (!wanted.empty()) {
    std::vector<std::uint32_t> spare = spare_slots();
    const std::size_t room = free_.size() + spare.size();
    const auto needed = static_cast<std::size_t>(std::ranges::count(wanted, 0U, &Miss::rank));
    // Bricks on their way may turn out clear, and leave their slots.
    detail.crowded = std::max<std::size_t>(needed, 1) > room + loading_.size() && detail.missing > 0;
    // Rays may never come to the bricks that they foresee, so those take only half of what is left.
    const std::size_t count =
        detail.crowded && fetching == Fetching::finishing
            ? 0
            : std::min({wanted.size(), room, needed + (room - std::min(needed, room) + 1) / 2});
    if (count > free_.size()) evict(std::move(spare), count - free_.size());
    for (std::size_t i = count; i > 0; --i) queue_.push_back(wanted[i - 1].page);
  }
  std::ranges::sort(dropped);
  counts_.cancelled += dropped.size() - std::ranges::count_if(queue_, [&](PageNumber page) {
                         return std::ranges::binary_search(dropped, page);
                       });
  return detail;
}

void BrickTable::ask_for_last_level() {
  pins_last_level_ = true;
  queue_.resize(
      std::min<std::size_t>(layout_.pages() - layout_.levels().back().first_page, free_.size() / 2));
  std::iota(queue_.begin(), queue_.end(), layout_.levels().back().first_page);
}

StagedBrick BrickTable::take() {
  const StagedBrick brick{queue_.back(), free_.back()};
  queue_.pop_back();
  free_.pop_back();
  loading_[brick.page] = Clock::now();
  if (pages_[brick.page].state == BrickState::absent) pages_[brick.page].state = BrickState::loading;
  return brick;
}

bool BrickTable::is_unwanted(PageNumber page) const {
  const auto found = loading_.find(page);
  return found == loading_.end() || Clock::now() - found->second > patience;
}

void BrickTable::land(const StagedBrick& brick) {
  PageRecord& record = pages_[brick.page];
  record = {brick.range, static_cast<std::uint16_t>(brick.slot), BrickState::resident, true, record.listed};
  slots_[brick.slot] = {brick.page, frame_,
                        pins_last_level_ && brick.page >= layout_.levels().back().first_page};
  loading_.erase(brick.page);
  failures_.erase(brick.page);
  note_change(brick.page);
  ++counts_.loads;
}

void BrickTable::fail(const StagedBrick& brick, std::string why) {
  loading_.erase(brick.page);
  free_.push_back(brick.slot);
  pages_[brick.page].state = BrickState::failed;
  last_failure_ = why;
  failures_[brick.page] = {std::move(why), Clock::now()};
  note_change(brick.page);
  ++counts_.failed;
}

void BrickTable::give_back(const StagedBrick& brick) {
  loading_.erase(brick.page);
  free_.push_back(brick.slot);
  if (pages_[brick.page].state == BrickState::loading) pages_[brick.page].state = BrickState::absent;
  ++counts_.cancelled;
}

void BrickTable::note_change(PageNumber page) {
  constexpr std::ptrdiff_t remembered = 1 << 16;
  if (!std::exchange(pages_[page].listed, true)) known_.push_back(page);
  if (log_.size() == 2 * remembered) {
    log_.erase(log_.begin(), log_.begin() + remembered);
    log_start_ += remembered;
  }
  log_.push_back(page);
}

std::span<const PageNumber> BrickTable::changes(std::optional<std::uint64_t>& cursor) const {
  const std::optional<std::uint64_t> from = std::exchange(cursor, log_start_ + log_.size());
  return from && *from >= log_start_ ? std::span(log_).subspan(*from - log_start_) : std::span(known_);
}

void BrickTable::describe(BrickReport& report) const {
  report.counts = counts_;
  report.queued = queue_.size();
  report.loading = loading_.size();
  report.failure = last_failure_;
  for (const Slot& slot : slots_)
    report.slots.push_back(
        {slot.page ? static_cast<int>(layout_.name_of(*slot.page).level) : -1, slot.last_frame == frame_});
}

}  // namespace pitchlight

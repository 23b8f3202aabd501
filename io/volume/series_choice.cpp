#include "io/volume/series_choice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/base/text.hpp"

namespace pitchlight::io {

void need_series(const std::filesystem::path& path, std::string_view reason,
                 std::vector<SeriesSummary> choices) {
  std::string message = printable(fmt::format("{}: {}", path.string(), reason));
  for (const SeriesSummary& choice : choices) {
    message += "\n  " + printable(fmt::format("--series {:<6} {:<14} {}", choice.id,
                                              choice.size == Size3() ? "" : to_string(choice.size),
                                              choice.description));
  }
  throw NeedsSeries(message, printable(reason), std::move(choices));
}

std::size_t choose_series(const std::filesystem::path& path, std::vector<SeriesSummary> choices,
                          std::string_view wanted) {
  if (!wanted.empty()) {
    const auto found = std::ranges::find(choices, wanted, &SeriesSummary::id);
    if (found != choices.end()) return found - choices.begin();
    need_series(path, fmt::format("There is no series {}. Choose one of these:", wanted), std::move(choices));
  }
  if (choices.size() == 1) return 0;
  const auto is_volume = [](const SeriesSummary& choice) { return choice.size.z > 1; };
  if (std::ranges::count_if(choices, is_volume) == 1)
    return std::ranges::find_if(choices, is_volume) - choices.begin();
  const std::string reason = fmt::format("There are {} series here. Choose one:", choices.size());
  need_series(path, reason, std::move(choices));
}

}  // namespace pitchlight::io

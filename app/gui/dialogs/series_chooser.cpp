#include "app/gui/dialogs/series_chooser.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pitchlight::gui {

SeriesChooser::SeriesChooser(std::filesystem::path path, OpenOptions options, std::string reason,
                             std::vector<SeriesSummary> series)
    : path_(std::move(path)),
      options_(std::move(options)),
      reason_(std::move(reason)),
      series_(std::move(series)),
      chosen_(std::ranges::max_element(series_, {}, [](const SeriesSummary& one) { return one.size.z; }) -
              series_.begin()) {}

OpenOptions SeriesChooser::options() const {
  OpenOptions chosen = options_;
  chosen.series = series_.at(chosen_).id;
  return chosen;
}

Answer SeriesChooser::draw() {
  if (!begin_dialog("Choose a series", 620, 420)) return Answer::none_yet;
  bool double_clicked = false;
  wrapped(reason_, colour::muted);
  gap(2);
  ImGui::BeginChild("series", {0, -px(42)});
  for (std::size_t i = 0; i < series_.size(); ++i) {
    const SeriesSummary& one = series_[i];
    const std::string size = one.size == Size3() ? "" : to_string(one.size) + ", ";
    const std::string detail = fmt::format("{}{} file{}", size, one.files, one.files == 1 ? "" : "s");
    if (!list_item(fmt::format("{}   {}", one.id, one.description), i == chosen_, detail)) continue;
    chosen_ = i;
    double_clicked = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  }
  ImGui::EndChild();
  gap(2);
  Answer answer = closing_buttons("Open series");
  if (double_clicked) answer = Answer::accepted;
  end_dialog(answer != Answer::none_yet);
  return answer;
}

}  // namespace pitchlight::gui

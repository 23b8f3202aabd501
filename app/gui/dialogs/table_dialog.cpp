#include "app/gui/dialogs/table_dialog.hpp"

#include <fmt/core.h>

#include <numeric>

#include "app/engine/export/export.hpp"
#include "app/engine/measure/readouts.hpp"
#include "app/engine/measure/slices.hpp"
#include "app/gui/dialogs/export_dialog.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::gui {
namespace {

void draw_profile(std::span<const ProfilePoint> profile, const VolumeInfo& volume) {
  ValueRange values{HUGE_VAL, -HUGE_VAL};
  for (const ProfilePoint& point : profile)
    values = {std::fmin(values.low, point.value), std::fmax(values.high, point.value)};
  const ValueRange distances{0, profile.back().distance};
  const ImVec2 corner = ImGui::GetCursorScreenPos(), size{ImGui::GetContentRegionAvail().x, px(210)};
  ImGui::Dummy(size);
  landmark("profile plot");
  const Rect plot{corner + px(64, 12), corner + size - px(20, 26)};
  const auto place = [&](double distance, double value) {
    return ImVec2(plot.low.x + plot.width() * static_cast<float>(distances.fraction_of(distance)),
                  plot.high.y - plot.height() * static_cast<float>(values.fraction_of(value)));
  };
  canvas().AddRectFilled(corner, corner + size, colour::well, px(6));
  for (const Tick& tick : ticks_in(values, 6)) {
    canvas().AddLine(place(0, tick.value), place(distances.high, tick.value), colour::line);
    draw_text(place(0, tick.value) - px(8, 0), tick.text, colour::faint, Font::small, {1, 0.5F});
  }
  for (const Tick& tick : ticks_in(distances, 8))
    draw_text({place(tick.value, 0).x, plot.high.y + px(6)}, length_text(tick.value, volume), colour::faint,
              Font::small, {0.5F, 0});
  for (const ProfilePoint& point : profile) {
    if (!std::isnan(point.value)) canvas().PathLineTo(place(point.distance, point.value));
    if (std::isnan(point.value) || &point == &profile.back()) canvas().PathStroke(colour::teal, 0, px(1.6F));
  }
}

std::string summary_of(const Measurements& measurements) {
  std::uint64_t voxels = 0;
  for (const Measurement& row : measurements.rows) voxels += row.sums.voxels();
  const std::size_t rows = measurements.rows.size();
  return fmt::format("{} row{}, with {} voxels in all", grouped(rows), rows == 1 ? "" : "s", grouped(voxels));
}

// Cells with no number come last.
void sort_by(const Table& table, const ImGuiTableColumnSortSpecs& by, std::vector<std::size_t>& order) {
  std::vector<Table::Cell> cells(table.rows);
  for (std::size_t row = 0; row < cells.size(); ++row) cells[row] = table.cell(row, by.ColumnIndex);
  const auto has_value = [&](std::size_t row) {
    return !std::holds_alternative<double>(cells[row]) || !std::isnan(std::get<double>(cells[row]));
  };
  std::iota(order.begin(), order.end(), 0);
  const auto rest = std::ranges::stable_partition(order, has_value);
  std::ranges::stable_sort(order.begin(), rest.begin(), [&](std::size_t one, std::size_t other) {
    return by.SortDirection == ImGuiSortDirection_Descending ? cells[other] < cells[one]
                                                             : cells[one] < cells[other];
  });
}

}  // namespace

void TableDialog::start(Dialog wanted, std::size_t mark, Session& session, JobDialog& job) {
  const Document& document = *session.document();
  const auto result = std::make_shared<Result>();
  const auto work = [=, specimen = document.specimen(), scene = document.scene,
                     labels = wanted == Dialog::measure_labels ? document.labels()
                                                               : nullptr](const Progress& progress) {
    const std::vector<Mark>& marks = scene.annotations.marks;
    if (wanted == Dialog::line_profile) {
      result->measurements.volume = specimen.info();
      result->profile = line_profile(specimen, marks.at(mark), progress);
      result->summary = "Along " + title_of(marks, mark);
    } else {
      result->measurements = labels ? measure_labels(specimen, labels, label_layer(scene)->labels, progress)
                             : wanted == Dialog::measure_regions ? measure_regions(specimen, marks, progress)
                                                                 : measure_whole(specimen, progress);
      result->summary = summary_of(result->measurements);
    }
    const VolumeInfo& volume = result->measurements.volume;
    if (!added_layers(scene).empty()) result->summary += " · " + volume.name;
    if (volume.channels > 1) result->summary += " · " + channel_title(specimen.selection.channel, volume);
    if (volume.frames > 1)
      result->summary += fmt::format(" · step {} / {}", specimen.selection.frame + 1, volume.frames);
  };
  job.start(session,
            {"Measuring", "Reading the voxels at full resolution.", work, [this, result] { show(result); }});
}

void TableDialog::show(std::shared_ptr<Result> result) {
  result_ = std::move(result);
  said_.clear();
  Result& own = *result_;
  own.table = unsorted_ = own.profile.empty()
                              ? table_of(own.measurements, Reader::person)
                              : table_of(own.profile, own.measurements.volume, Reader::person);
  own.order.resize(own.table.rows);
  std::iota(own.order.begin(), own.order.end(), 0);
  own.table.cell = [&own, cell = unsorted_.cell](std::size_t row, std::size_t column) {
    return cell(own.order[row], column);
  };
}

bool TableDialog::draw_rows(Session& session) {
  const Table& table = result_->table;
  const auto columns = static_cast<int>(table.keys.size());
  constexpr ImGuiTableFlags flags = ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg |
                                    ImGuiTableFlags_Sortable | ImGuiTableFlags_SizingStretchSame |
                                    ImGuiTableFlags_PadOuterX | ImGuiTableFlags_Resizable;
  if (!ImGui::BeginTable(table.keys.front().c_str(), columns, flags, {0, -px(42)})) return false;
  for (int i = 0; i < columns; ++i)
    ImGui::TableSetupColumn(table.headings[i].c_str(), 0,
                            table.keys[i] == "name"     ? 1.6F
                            : table.keys[i] == "id"     ? 0.7F
                            : table.keys[i] == "volume" ? 1.35F
                                                        : 1);
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableHeadersRow();
  if (ImGuiTableSortSpecs* sorting = ImGui::TableGetSortSpecs();
      sorting != nullptr && sorting->SpecsCount > 0 &&
      (std::exchange(sorting->SpecsDirty, false) || ImGui::IsWindowAppearing()))
    sort_by(unsorted_, *sorting->Specs, result_->order);
  std::optional<std::size_t> chosen;
  rows_in_sight(table.rows, [&](std::size_t row) {
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    ImGui::PushID(static_cast<int>(row));
    if (ImGui::Selectable("##row", false,
                          ImGuiSelectableFlags_SpanAllColumns | ImGuiSelectableFlags_AllowDoubleClick |
                              ImGuiSelectableFlags_DontClosePopups) &&
        ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
      chosen = result_->order[row];
    ImGui::PopID();
    for (int i = 0; i < columns; ++i) {
      i == 0 ? ImGui::SameLine(0, 0) : static_cast<void>(ImGui::TableNextColumn());
      text(cell_text(table.cell(row, i), TableForm::aligned));
    }
  });
  ImGui::EndTable();
  if (!chosen || session.document() == nullptr) return false;
  const Measurements& measurements = result_->measurements;
  const glm::dvec3 place = result_->profile.empty() ? measurements.centroid_of(measurements.rows[*chosen])
                                                    : result_->profile[*chosen].world;
  if (std::isnan(place.x)) return false;
  session.document()->scene.annotations.slices.crosshair = place;
  return true;
}

void TableDialog::draw(Session& session, FileBrowser& browser) {
  const bool plots = !result_->profile.empty();
  if (!begin_dialog(plots ? "Line profile" : "Statistics", plots ? 720 : 1080, 560)) return;
  text(result_->summary, colour::muted);
  landmark(result_->summary);
  if (plots) draw_profile(result_->profile, result_->measurements.volume);
  bool closes = draw_rows(session);
  gap(2);
  if (button("Copy", "For pasting into a spreadsheet.", px(100))) {
    ImGui::SetClipboardText(table_text(result_->table, TableForm::tabs).c_str());
    said_ = "Copied.";
  }
  ImGui::SameLine();
  const bool saves = button("Save as CSV…", {}, px(130)) && session.document() != nullptr;
  ImGui::SameLine();
  text(said_.empty() ? "Double-click a row to move the crosshair there." : said_, colour::faint, Font::small);
  ImGui::SameLine(ImGui::GetWindowWidth() - px(120));
  closes = button("Close", {}, px(100)) || escape_pressed() || closes;
  end_dialog(closes || saves);
  if (saves) {
    browser.open({.title = "Save the table",
                  .start = suggested_path(*session.document(), ".csv"),
                  .extensions = {".csv"},
                  .saving = true,
                  .on_chosen = [this, &session, result = result_](const std::filesystem::path& path) {
                    session.attempt([&] {
                      if (const Document* document = session.document())
                        check_keeps_inputs(document->lease.request().sources, {path});
                      save_csv(path, result->table);
                    });
                    said_ = session.notice ? session.notice->text : "Saved " + path.string();
                  }});
  }
  if (closes) result_.reset();
}

}  // namespace pitchlight::gui

#include "app/engine/numbers/tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/engine/measure/geometry.hpp"
#include "app/engine/measure/readouts.hpp"
#include "io/base/json_writer.hpp"
#include "io/base/text.hpp"
#include "io/base/whole_file.hpp"

namespace pitchlight {
namespace {

std::string with_unit(std::string_view heading, std::string_view unit) {
  return unit.empty() ? std::string(heading) : fmt::format("{} ({})", heading, unit);
}

LengthUnit length_unit(const VolumeInfo& volume, Reader reader) {
  if (reader == Reader::program || !volume.in_millimetres) return {1, ""};
  const LengthUnit unit = unit_for(diagonal_of(volume) / 10, volume);
  return {unit.size, io::trimmed(unit.suffix)};
}

Table headed_for(Reader reader, Table table) {
  if (reader == Reader::program) table.headings = table.keys;
  return table;
}

// An apostrophe keeps a spreadsheet from taking a name for a formula, a number or a date.
std::string spreadsheet_text(std::string_view name, TableForm form) {
  const std::size_t start = name.find_first_not_of(' ');
  if (start == std::string_view::npos) return std::string(name);
  const bool formula = std::string_view("=+-@").find(name[start]) != std::string_view::npos;
  const bool numeric = name.find_first_of("0123456789") != std::string_view::npos &&
                       name.find_first_not_of("0123456789 .,:/-%eE") == std::string_view::npos;
  const bool quoted = form == TableForm::csv || name.find('"') != std::string_view::npos;
  std::string text = fmt::format("{}{}", quoted ? "\"" : "", formula || numeric ? "'" : "");
  for (const char letter : name) text.append(letter == '"' ? 2 : 1, letter);
  return quoted ? text + '"' : text;
}

std::size_t letters_in(std::string_view text) {
  return std::ranges::count_if(text,
                               [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; });
}

std::string aligned_text(const Table& table) {
  const auto cell = [&](std::size_t line, std::size_t column) {
    return line == 0 ? table.headings[column] : cell_text(table.cell(line - 1, column), TableForm::aligned);
  };
  std::vector<std::size_t> widths(table.keys.size());
  for (std::size_t line = 0; line <= table.rows; ++line) {
    for (std::size_t i = 0; i < widths.size(); ++i)
      widths[i] = std::max(widths[i], letters_in(cell(line, i)));
  }
  std::string text;
  for (std::size_t line = 0; line <= table.rows; ++line) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      const std::string own = cell(line, i), padding(widths[i] - letters_in(own), ' ');
      text += table.keys[i] == "name" ? own + padding : padding + own;
      text += i + 1 < widths.size() ? "  " : "\n";
    }
  }
  return text;
}

std::string json_text(const Table& table) {
  std::vector<std::string> leads;  // What stands before each column's value.
  for (const std::string& key : table.keys) {
    if (key.ends_with("_y") || key.ends_with("_z")) {
      leads.emplace_back(", ");
    } else {
      const bool opens = key.ends_with("_x");
      leads.push_back(fmt::format("{}\"{}\": {}", leads.empty() ? "  {" : ", ",
                                  key.substr(0, key.size() - (opens ? 2 : 0)), opens ? "[" : ""));
    }
  }
  std::string text = "[\n";
  for (std::size_t row = 0; row < table.rows; ++row) {
    for (std::size_t i = 0; i < leads.size(); ++i) {
      text += leads[i];
      text += cell_text(table.cell(row, i), TableForm::json);
      if (table.keys[i].ends_with("_z")) text += ']';
    }
    text += row + 1 < table.rows ? "},\n" : "}\n";
  }
  return text + "]\n";
}

}  // namespace

Table table_of(const Measurements& measurements, Reader reader) {
  const VolumeInfo& volume = measurements.volume;
  const LengthUnit unit = length_unit(volume, reader);
  const std::string length(unit.suffix);
  const auto cell = [&measurements, unit](std::size_t index, std::size_t column) -> Table::Cell {
    const Measurement& row = measurements.rows[index];
    if (column == 1) return row.name;
    if (column < 3) return column == 0 ? row.id : row.sums.voxels();
    if (column == 3) return measurements.volume_of(row) / std::pow(unit.size, 3);
    if (column < 7) return measurements.centroid_of(row)[static_cast<int>(column) - 4] / unit.size;
    return std::array{row.sums.mean(), row.sums.deviation(), row.sums.least(), row.sums.greatest()}.at(
        column - 7);
  };
  return headed_for(reader, {{"id", "name", "voxels", "volume", "centroid_x", "centroid_y", "centroid_z",
                              "mean", "sd", "min", "max"},
                             {"Id", "Name", "Voxels", with_unit("Volume", length.empty() ? "" : length + "³"),
                              with_unit("X", length), with_unit("Y", length), with_unit("Z", length),
                              with_unit("Mean", volume.value_unit), "SD", "Min", "Max"},
                             measurements.rows.size(),
                             cell});
}

Table table_of(std::span<const ProfilePoint> profile, const VolumeInfo& volume, Reader reader) {
  const LengthUnit unit = length_unit(volume, reader);
  const std::string length(unit.suffix);
  const auto cell = [profile, unit](std::size_t index, std::size_t column) -> Table::Cell {
    const auto& [distance, world, value] = profile[index];
    return column == 4 ? value : std::array{distance, world.x, world.y, world.z}.at(column) / unit.size;
  };
  return headed_for(reader, {{"distance", "position_x", "position_y", "position_z", "value"},
                             {with_unit("Distance", length), with_unit("X", length), with_unit("Y", length),
                              with_unit("Z", length), with_unit("Value", volume.value_unit)},
                             profile.size(),
                             cell});
}

std::string cell_text(const Table::Cell& cell, TableForm form) {
  if (const auto* count = std::get_if<std::uint64_t>(&cell)) return fmt::to_string(*count);
  if (const auto* number = std::get_if<double>(&cell)) {
    if (!std::isfinite(*number)) return form == TableForm::json ? "null" : "";
    const double plain = *number + 0.0;  // Never -0.
    return form == TableForm::aligned ? fmt::format("{:.6g}", plain) : fmt::to_string(plain);
  }
  const auto name = std::get<std::string_view>(cell);
  if (form == TableForm::aligned) return std::string(name);
  if (form != TableForm::json) return spreadsheet_text(name, form);
  return json::Value(name).dump(-1, ' ', false, json::Value::error_handler_t::replace);
}

std::string table_text(const Table& table, TableForm form) {
  if (form == TableForm::aligned) return aligned_text(table);
  if (form == TableForm::json) return json_text(table);
  const std::string_view separator = form == TableForm::csv ? "," : "\t";
  std::string text;
  for (const std::string& heading : table.headings) {
    // A unit comes from the file, and may hold anything.
    text += heading.find_first_of(",\"") == std::string::npos ? heading : spreadsheet_text(heading, form);
    text += &heading != &table.headings.back() ? separator : "\n";
  }
  for (std::size_t row = 0; row < table.rows; ++row) {
    for (std::size_t i = 0; i < table.keys.size(); ++i) {
      text += cell_text(table.cell(row, i), form);
      text += i + 1 < table.keys.size() ? separator : "\n";
    }
  }
  return text;
}

void save_csv(const std::filesystem::path& path, const Table& table) {
  write_whole_file(path, "\xEF\xBB\xBF" + table_text(table, TableForm::csv));
}

}  // namespace pitchlight

#pragma once

#include <filesystem>
#include "app/engine/numbers/measuring.hpp"

// Measurements as text.
namespace pitchlight {

enum class TableForm {
  aligned,  // For people, with rounded numbers.
  csv,
  tabs,  // For pasting into a spreadsheet.
  json
};

// A table whose cells are made when they are asked for, as it may have millions of rows.
struct Table {
  std::vector<std::string> keys;      // One word each.
  std::vector<std::string> headings;  // For programs they are the keys.
  std::size_t rows = 0;
  using Cell = std::variant<std::uint64_t, double, std::string_view>;
  std::function<Cell(std::size_t row, std::size_t column)> cell;
};

// People get lengths in a unit that suits the volume, which the headings name. Programs get world units.
enum class Reader { person, program };

// These refer to their arguments.
Table table_of(const Measurements& measurements, Reader reader);
Table table_of(std::span<const ProfilePoint> profile, const VolumeInfo& volume, Reader reader);

std::string cell_text(const Table::Cell& cell, TableForm form);

// In JSON, the columns KEY_x, KEY_y and KEY_z are one list.
std::string table_text(const Table& table, TableForm form);

// With the mark by which spreadsheets know UTF-8.
void save_csv(const std::filesystem::path& path, const Table& table);

}  // namespace pitchlight

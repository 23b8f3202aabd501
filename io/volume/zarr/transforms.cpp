#include "io/volume/zarr/transforms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/base/text.hpp"
#include "io/volume/geometry.hpp"

namespace pitchlight::io::zarr {
namespace {

using json::Field;
using Row = std::vector<double>;

constexpr std::size_t most_axes = 16, most_depth = 8;

Row numbers_of(const std::vector<Field>& fields) {
  constexpr double far = 1e100;
  Row numbers;
  for (const Field& field : fields) numbers.push_back(field.number(-far, far));
  return numbers;
}

std::vector<std::size_t> indices_of(const std::vector<Field>& fields, std::size_t axes) {
  std::vector<std::size_t> indices;
  for (const Field& field : fields) {
    if (indices.size() == most_axes) field.refuse("is one axis too many");
    indices.push_back(field.index(axes));
  }
  return indices;
}

Affine rows_at(const Affine& rows, const std::vector<Field>& indices) {
  Affine picked;
  for (const std::size_t index : indices_of(indices, rows.size())) picked.push_back(rows[index]);
  return picked;
}

class Composer {
 public:
  explicit Composer(const MatrixReader& read_matrix) : read_matrix_(read_matrix) {}

  // NOLINTNEXTLINE(misc-no-recursion): no deeper than most_depth.
  Affine after(Affine rows, const Field& transform, std::size_t depth) const {
    if (depth > most_depth) transform.refuse("is nested too deeply");
    if (rows.empty()) transform.refuse("has no axes to work on");
    const std::string type = transform["type"].text();
    if (type == "scale" || type == "translation") {
      rows = along_axes(std::move(rows), transform, type);
    } else if (type == "affine" || type == "rotation") {
      rows = multiplied(rows, transform, type);
    } else if (type == "mapAxis") {
      rows = rows_at(rows, transform["mapAxis"].items());
    } else if (type == "projectAxis") {
      rows = projected(rows, transform);
    } else if (type == "sequence") {
      for (const Field& step : transform["transformations"].items()) rows = after(rows, step, depth + 1);
    } else if (type == "bijection") {
      rows = after(rows, transform["forward"], depth + 1);
    } else if (type == "byDimension") {
      rows = by_dimension(rows, transform, depth);
    } else if (type != "identity") {
      throw NotAffine(fmt::format("A transformation of the type \"{}\" cannot be applied.",
                                  printable(type.substr(0, 40))));
    }
    if (rows.empty() || rows.size() > most_axes) transform.refuse("gives too few or too many axes");
    return rows;
  }

 private:
  Affine along_axes(Affine rows, const Field& transform, const std::string& type) const {
    const bool in_array = !transform.find(type) && transform.find("path");
    if (in_array) throw NotAffine(fmt::format("A {} that is kept in an array cannot be applied.", type));
    const Row numbers = numbers_of(transform[type].items(rows.size()));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (type == "translation") {
        rows[i].back() += numbers[i];
      } else {
        for (double& factor : rows[i]) factor *= usable_spacing(numbers[i]);
      }
    }
    return rows;
  }

  Affine multiplied(const Affine& rows, const Field& transform, const std::string& type) const {
    Affine matrix, product;
    if (transform.find(type) || !transform.find("path")) {
      for (const Field& row : transform[type].items()) matrix.push_back(numbers_of(row.items()));
    } else {
      matrix = read_matrix_(transform["path"].text());
    }
    const std::size_t columns = rows.size() + (type == "affine" ? 1 : 0);
    for (const Row& factors : matrix) {
      if (factors.size() != columns) transform.refuse(fmt::format("must have rows of {} numbers", columns));
      Row& sum = product.emplace_back(rows.front().size());
      for (std::size_t i = 0; i < rows.size(); ++i) {
        for (std::size_t j = 0; j < sum.size(); ++j) sum[j] += factors[i] * rows[i][j];
      }
      if (columns > rows.size()) sum.back() += factors.back();
    }
    return product;
  }

  static Affine projected(const Affine& rows, const Field& transform) {
    const auto dropped = indices_of(transform.items_of("droppedInputs"), rows.size());
    Affine kept;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (std::ranges::count(dropped, i) == 0) kept.push_back(rows[i]);
    }
    auto created = indices_of(transform.items_of("createdOutputs"), most_axes);
    std::ranges::sort(created);
    for (const std::size_t index : created) {
      if (index > kept.size()) transform["createdOutputs"].refuse("leaves a gap among the axes");
      kept.insert(kept.begin() + static_cast<std::ptrdiff_t>(index), Row(rows.front().size()));
    }
    return kept;
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  Affine by_dimension(const Affine& rows, const Field& transform, std::size_t depth) const {
    Affine joined;
    for (const Field& part : transform["transformations"].items()) {
      const bool snake = part.find("input_axes").has_value();  // As in the drafts of 0.6.
      const Affine some = after(rows_at(rows, part[snake ? "input_axes" : "inputAxes"].items()),
                                part.find("transformation").value_or(part), depth + 1);
      const auto outputs =
          indices_of(part[snake ? "output_axes" : "outputAxes"].items(some.size()), most_axes);
      for (std::size_t i = 0; i < outputs.size(); ++i) {
        joined.resize(std::max(joined.size(), outputs[i] + 1));
        joined[outputs[i]] = some[i];
      }
    }
    if (std::ranges::any_of(joined, &Row::empty)) transform.refuse("must give every output axis");
    return joined;
  }

  const MatrixReader& read_matrix_;
};

}  // namespace

Affine identity_affine(std::size_t axes) {
  Affine rows(axes, Row(axes + 1));
  for (std::size_t i = 0; i < axes; ++i) rows[i][i] = 1;
  return rows;
}

Affine transformed(Affine before, const std::vector<Field>& transforms, const MatrixReader& read_matrix) {
  for (const Field& transform : transforms)
    before = Composer(read_matrix).after(std::move(before), transform, 0);
  return before;
}

}  // namespace pitchlight::io::zarr

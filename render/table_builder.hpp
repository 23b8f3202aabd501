#pragma once

#include <memory>

#include "render/kernel/skip_grid.hpp"
#include "render/kernel/transfer_table.hpp"
#include "render/texels.hpp"
#include "render/transfer_function.hpp"

namespace pitchlight {

// Opacity 1 would be infinite extinction.
inline constexpr double most_opacity = 0.9999;

// A transfer function as the marcher reads it.
struct BuiltTransfer {
  std::unique_ptr<kernel::TransferTable> table;
  kernel::TransferView view{};  // Points at `table`.
  // The texture values between which the function varies, within the volume's own range.
  kernel::ValueRange varying{};
};

// Tabulates the function over the part of `values` where it varies. With `colour_where_clear`, a change of
// colour counts as varying even at opacity 0, as an isosurface needs.
BuiltTransfer build_transfer(const TransferFunction& transfer, const TexelFormat& format,
                             kernel::ValueRange values, bool colour_where_clear);

}  // namespace pitchlight

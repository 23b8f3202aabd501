#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "render/scene/transfer_function.hpp"
#include "render/survey/statistics.hpp"

namespace pitchlight {

// The length over which another program takes an opacity to hold.
enum class OpacityUnit {
  as_given,      // Slicer.
  mean_cell,     // ParaView: the box's diagonal over the cube root of the cell count.
  longest_side,  // MRIcroGL: one voxel of the side with the most.
};

enum class TransferValues {
  data,        // Meant for data values.
  suggested,   // Meant for data values if they overlap the data.
  normalised,  // Likely a bare colour map: kept only where the data lies within them.
  none,        // Always to be stretched over the data.
};

// A transfer function as another program stored it. Its curves have been made piecewise linear.
struct ImportedTransfer {
  std::string name;
  TransferFunction transfer;
  TransferValues values = TransferValues::data;
  OpacityUnit unit = OpacityUnit::as_given;
};

// By its name, or for ".json" and ".txt" by its content.
bool holds_transfer(const std::filesystem::path& path);

// Slicer .vp and .vp.json, ParaView .json, MRIcroGL .clut and NiiVue .json. Never empty. Throws an InputError
// that names the file and the field.
std::vector<ImportedTransfer> read_transfers(const std::filesystem::path& path);

enum class TransferFit { automatic, keep, fit };

TransferFunction adapt_transfer(const ImportedTransfer& imported, const VolumeInfo& volume,
                                const ValueSample& values, TransferFit fit = TransferFit::automatic);

// As Slicer's .vp.json.
void write_transfer(const std::filesystem::path& path, const TransferFunction& transfer);

}  // namespace pitchlight

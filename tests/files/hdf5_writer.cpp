#include "tests/files/hdf5_writer.hpp"

#include <fmt/core.h>
#include <hdf5.h>

#include "io/volume/hdf5/worker/library.hpp"

namespace pitchlight::testing {
namespace {

using io::hdf5::checked;
using io::hdf5::Handle;

std::vector<hsize_t> lengths(const std::vector<std::uint64_t>& numbers) {
  return {numbers.begin(), numbers.end()};
}

hid_t file_type(const Hdf5Array& array) {
  const hid_t type = H5Tcopy(array.type == VoxelType::float32  ? H5T_IEEE_F32LE
                             : array.type == VoxelType::uint8  ? H5T_STD_U8LE
                             : array.type == VoxelType::uint16 ? H5T_STD_U16LE
                                                               : H5T_STD_I16LE);
  if (array.order == std::endian::big) H5Tset_order(type, H5T_ORDER_BE);
  return type;
}

}  // namespace

Hdf5Writer::Hdf5Writer(const std::filesystem::path& path, std::uint64_t user_block_bytes) {
  const Handle creation(H5Pcreate(H5P_FILE_CREATE));
  H5Pset_userblock(*creation, user_block_bytes);
  H5Pset_istore_k(*creation, 4);  // Small nodes make a small file.
  H5Pset_sym_k(*creation, 2, 2);
  file_ = checked(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, *creation, H5P_DEFAULT));
  links_ = H5Pcreate(H5P_LINK_CREATE);
  H5Pset_create_intermediate_group(links_, 1);
}

Hdf5Writer::~Hdf5Writer() {
  H5Pclose(links_);
  H5Fclose(file_);
}

Hdf5Writer& Hdf5Writer::add(const std::string& name, const Hdf5Array& array) {
  const int rank = static_cast<int>(array.shape.size());
  const Handle space(H5Screate_simple(rank, lengths(array.shape).data(), nullptr)),
      creation(H5Pcreate(H5P_DATASET_CREATE)), type(file_type(array));
  H5Pset_obj_track_times(*creation, false);
  if (!array.chunk.empty()) H5Pset_chunk(*creation, rank, lengths(array.chunk).data());
  for (const auto& [id, settings] : array.filters)
    checked(H5Pset_filter(*creation, id, H5Z_FLAG_OPTIONAL, settings.size(), settings.data()));
  if (array.fill != 0) H5Pset_fill_value(*creation, H5T_NATIVE_DOUBLE, &array.fill);
  if (!array.external_file.empty()) H5Pset_external(*creation, array.external_file.c_str(), 0, H5F_UNLIMITED);
  if (!array.virtual_file.empty())
    H5Pset_virtual(*creation, *space, array.virtual_file.c_str(), name.c_str(), *space);
  const Handle data(H5Dcreate2(file_, name.c_str(), *type, *space, links_, *creation, H5P_DEFAULT));
  if (!array.values.empty())
    checked(H5Dwrite(*data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, array.values.data()));
  return *this;
}

Hdf5Writer& Hdf5Writer::stored_chunk(const std::string& name, const std::vector<std::uint64_t>& origin,
                                     const std::string& bytes) {
  const Handle data(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
  checked(H5Dwrite_chunk(*data, H5P_DEFAULT, 0, lengths(origin).data(), bytes.size(), bytes.data()));
  return *this;
}

Hdf5Writer& Hdf5Writer::link(const std::string& name, const std::string& target,
                             const std::string& other_file) {
  checked(other_file.empty() ? H5Lcreate_soft(target.c_str(), file_, name.c_str(), links_, H5P_DEFAULT)
                             : H5Lcreate_external(other_file.c_str(), target.c_str(), file_, name.c_str(),
                                                  links_, H5P_DEFAULT));
  return *this;
}

void Hdf5Writer::attribute(const std::string& object, const std::string& name, std::int64_t type,
                           std::uint64_t count, const void* values) const {
  hid_t id = -1;
  H5E_BEGIN_TRY {
    id = H5Oopen(file_, object.c_str(), H5P_DEFAULT);
  }
  H5E_END_TRY
  const Handle owner(id < 0 ? H5Gcreate2(file_, object.c_str(), links_, H5P_DEFAULT, H5P_DEFAULT) : id);
  if (H5Aexists(*owner, name.c_str()) > 0) H5Adelete(*owner, name.c_str());
  const Handle space(H5Screate_simple(1, lengths({count}).data(), nullptr)),
      made(H5Acreate2(*owner, name.c_str(), type, *space, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(*made, type, values));
}

Hdf5Writer& Hdf5Writer::numbers(const std::string& object, const std::string& name,
                                const std::vector<double>& values) {
  attribute(object, name, H5T_NATIVE_DOUBLE, values.size(), values.data());
  return *this;
}

Hdf5Writer& Hdf5Writer::texts(const std::string& object, const std::string& name,
                              const std::vector<std::string>& values) {
  const Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(*type, H5T_VARIABLE);
  std::vector<const char*> pointers(values.size());
  std::ranges::transform(values, pointers.begin(), [](const std::string& text) { return text.c_str(); });
  attribute(object, name, *type, pointers.size(), static_cast<const void*>(pointers.data()));
  return *this;
}

Hdf5Writer& Hdf5Writer::letters(const std::string& object, const std::string& name, const std::string& text) {
  attribute(object, name, H5T_C_S1, text.size(), text.data());
  return *this;
}

double imaris_start(int level, int step, int channel) {
  return 4000 * level + 2000 * step + 1000 * channel;
}

void write_imaris(Hdf5Writer& file, const std::string& suffix) {
  for (int part = 0; part < 8; ++part) {
    const int level = part / 4, step = part / 2 % 2, channel = part % 2;
    const Size3 size = level == 0 ? Size3{13, 9, 7} : Size3{6, 4, 7};
    Hdf5Array array{.shape = {8, round_up(size.y, 4), round_up(size.x, 8)},
                    .chunk = {4, 4, 8},
                    .filters = {hdf5_deflate},
                    .type = VoxelType::uint16};
    array.values.resize(array.shape[0] * array.shape[1] * array.shape[2], 65535);
    for (std::uint64_t i = 0; i < size.voxels(); ++i) {
      array.values[(i / size.x / size.y * array.shape[1] + i / size.x % size.y) * array.shape[2] +
                   i % size.x] = imaris_start(level, step, channel) + static_cast<double>(i);
    }
    const std::string group =
        fmt::format("DataSet{}/ResolutionLevel {}/TimePoint {}/Channel {}", suffix, level, step, channel);
    file.add(group + "/Data", array)
        .letters(group, "ImageSizeX", std::to_string(size.x))
        .letters(group, "ImageSizeY", std::to_string(size.y))
        .letters(group, "ImageSizeZ", std::to_string(size.z));
  }
  const std::string info = "DataSetInfo" + suffix;
  for (const auto& [name, text] : {std::pair("ExtMin0", "10"),
                                   {"ExtMax0", "36"},
                                   {"ExtMin1", "-7"},
                                   {"ExtMax1", "20"},
                                   {"ExtMin2", "0"},
                                   {"ExtMax2", "35.000"},
                                   {"Unit", "um"}})
    file.letters(info + "/Image", name, text);
  file.letters(info + "/Channel 0", "Name", "DAPI")
      .letters(info + "/Channel 0", "Color", "0.000 0.500 1.000")
      .letters(info + "/Channel 0", "ColorRange", "5 700")
      .letters(info + "/Channel 1", "Name", "(name not specified)")
      .letters(info + "/Channel 1", "ColorMode", "TableColor")
      .letters(info + "/Channel 1", "ColorTable", "0 0 0 1 0 0 1 1 0");
}

}  // namespace pitchlight::testing

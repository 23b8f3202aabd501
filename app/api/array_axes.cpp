#include "app/api/array_axes.hpp"

#include <fmt/format.h>
#include <glm/gtc/type_ptr.hpp>

#include "io/base/text.hpp"
#include "io/volume/array_axes.hpp"
#include "render/base/errors.hpp"

namespace pitchlight::api {
namespace {

static_assert(PITCHLIGHT_FLOAT32 == static_cast<int>(VoxelType::float32) &&
              PITCHLIGHT_INT64 == static_cast<int>(VoxelType::int64) &&
              PITCHLIGHT_FLOAT16 == all_voxel_types.size());

kernel::Narrow narrow_of(pitchlight_type type) {
  return type == PITCHLIGHT_FLOAT16    ? kernel::Narrow::float16
         : type == PITCHLIGHT_BFLOAT16 ? kernel::Narrow::bfloat16
                                       : kernel::Narrow::no;
}

VoxelType voxel_type_of(pitchlight_type type) {
  return narrow_of(type) != kernel::Narrow::no ? VoxelType::float32 : static_cast<VoxelType>(type);
}

int element_bytes(pitchlight_type type) {
  return narrow_of(type) != kernel::Narrow::no ? 2 : static_cast<int>(bytes_of(voxel_type_of(type)));
}

}  // namespace

ArrayAxes::ArrayAxes(const pitchlight_array& array, std::string letters)
    : array_(array), letters_(std::move(letters)) {
  if (static_cast<unsigned>(array.type) > PITCHLIGHT_BFLOAT16)
    throw InputError("The array's type is unknown.");
  if (array.rank < 2 || array.rank > PITCHLIGHT_MOST_AXES)
    throw InputError(fmt::format("A volume has 2 to 5 axes, but the array has {}.", array.rank));
  const std::span shape(array.shape, array.rank);
  if (std::ranges::min(shape) < 1)
    throw InputError(fmt::format("The array is empty: its shape is {}.", fmt::join(shape, " x ")));
  if (letters_.empty() && array.axes != nullptr) letters_ = io::lower_case(array.axes);
  if (letters_.empty()) letters_ = io::usual_axes(std::vector<std::uint64_t>(shape.begin(), shape.end()));
  if (const auto fault = io::fault_in_axes(letters_)) throw InputError(*fault);
  if (std::ssize(letters_) != array.rank)
    throw InputError(fmt::format("The axes are given as {}, but the array has {}.", letters_, array.rank));
  pitchlight_array packed = array;
  pack(packed);  // Which refuses a size that overflows.
}

std::int64_t ArrayAxes::along(char letter, const std::int64_t* list, std::int64_t otherwise) const {
  const std::size_t place = letters_.find(letter);
  return place == std::string::npos ? otherwise : list[place];
}

VolumeInfo ArrayAxes::info(const OpenOptions& options, const std::string& name) const {
  const auto length = [&](char letter) { return static_cast<std::uint64_t>(along(letter, array_.shape, 1)); };
  VolumeInfo info{.name = name,
                  .format = "array",
                  .size = {length('x'), length('y'), length('z')},
                  .type = voxel_type_of(array_.type),
                  .channels = length('c'),
                  .frames = length('t'),
                  .patient_oriented = array_.patient_oriented != 0,
                  .in_millimetres = array_.in_millimetres != 0};
  if (array_.index_to_world != nullptr)
    info.index_to_world = glm::transpose(glm::make_mat4(array_.index_to_world));
  if (!std::isnormal(glm::determinant(info.index_to_world)))
    throw InputError("The array's matrix must give three finite, independent directions.");
  if (options.spacing) set_spacing(info, *options.spacing, options.spacing_in_millimetres);
  return info;
}

ArrayLayout ArrayAxes::layout() const {
  const auto stride = [&](char letter) { return along(letter, array_.strides, 0); };
  return {{static_cast<const std::byte*>(array_.data), stride('x'), stride('y'), stride('z'),
           element_bytes(array_.type), narrow_of(array_.type)},
          stride('c'),
          stride('t')};
}

std::uint64_t pack(pitchlight_array& array) {
  std::uint64_t bytes = element_bytes(array.type);
  for (int axis = array.rank - 1; axis >= 0; --axis) {
    array.strides[axis] = static_cast<std::int64_t>(bytes);
    bytes = checked_product(bytes, array.shape[axis]);
  }
  return bytes;
}

}  // namespace pitchlight::api

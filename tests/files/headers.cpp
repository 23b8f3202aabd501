#include "tests/files/headers.hpp"

namespace pitchlight::testing {

glm::dvec3 sides(const Phantom& phantom) {
  return {phantom.size.x, phantom.size.y, phantom.size.z};
}

Record nifti1(const Phantom& phantom, std::endian order) {
  Record header{std::string(352, '\0'), order};
  header.put<std::int32_t>(0, {348}).put<std::int16_t>(40, {3}).put_size<std::int16_t>(42, sides(phantom));
  header.put<std::int16_t>(70, {4, 16}).put<float>(108, {352}).put<std::int16_t>(254, {1});
  return header.put_sform<float>(280, phantom.index_to_lps).put_text(344, "n+1");
}

Record mgh(const Phantom& phantom) {
  const VolumeInfo ras{.index_to_world = scaling({-1, -1, 1}) * phantom.index_to_lps};
  Record header{std::string(284, '\0'), std::endian::big};
  header.put<std::int32_t>(0, {1}).put_size<std::int32_t>(4, sides(phantom)).put<std::int32_t>(16, {1, 4});
  header.put<std::int16_t>(28, {1}).put_size<float>(30, ras.spacing());
  for (int axis = 0; axis < 3; ++axis)
    header.put_size<float>(42 + 12 * axis, ras.index_to_world[axis] / ras.spacing()[axis]);
  return header.put_size<float>(78, ras.to_world(sides(phantom) / 2.0));
}

Record mrc(glm::dvec3 size, double mode, std::endian order) {
  Record header{std::string(1024, '\0'), order};
  header.put_size<std::int32_t>(0, size).put<std::int32_t>(12, {mode}).put_size<std::int32_t>(28, size);
  return header.put<float>(52, {90, 90, 90}).put<std::int32_t>(64, {1, 2, 3}).put_text(208, "MAP ");
}

std::string npy(const std::string& descr, const std::string& shape, bool fortran) {
  const std::string text = "{'descr': '" + descr + "', 'fortran_order': " + (fortran ? "True" : "False") +
                           ", 'shape': (" + shape + "), }   \n";
  return std::string("\x93NUMPY\1\0", 8) + bytes(static_cast<std::uint16_t>(text.size())) + text;
}

}  // namespace pitchlight::testing

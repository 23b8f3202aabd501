#pragma once

#include "tests/files/phantom.hpp"

// Binary headers, built from the offsets in their standards.
namespace pitchlight::testing {

struct Record {
  std::string data;
  std::endian order = std::endian::little;

  template <class Number>
  Record& put(std::size_t offset, std::initializer_list<double> numbers) {
    for (const double number : numbers) {
      data.replace(offset, sizeof(Number), bytes(static_cast<Number>(number), order));
      offset += sizeof(Number);
    }
    return *this;
  }

  template <class Number>
  Record& put_size(std::size_t offset, glm::dvec3 size) {
    return put<Number>(offset, {size.x, size.y, size.z});
  }

  Record& put_text(std::size_t offset, std::string_view text) {
    data.replace(offset, text.size(), text);
    return *this;
  }

  template <class Number>
  Record& put_sform(std::size_t offset, const glm::dmat4& lps) {
    for (int row = 0; row < 3; ++row, offset += 4 * sizeof(Number)) {
      const double sign = row < 2 ? -1 : 1;
      put<Number>(offset, {sign * lps[0][row], sign * lps[1][row], sign * lps[2][row], sign * lps[3][row]});
    }
    return *this;
  }
};

glm::dvec3 sides(const Phantom& phantom);

Record nifti1(const Phantom& phantom, std::endian order = std::endian::little);  // Of int16.
Record mgh(const Phantom& phantom);  // Of int16, which is big-endian.
Record mrc(glm::dvec3 size, double mode, std::endian order = std::endian::little);
std::string npy(const std::string& descr, const std::string& shape, bool fortran = false);

}  // namespace pitchlight::testing

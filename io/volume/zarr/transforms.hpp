#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/base/json.hpp"
#include "render/base/errors.hpp"

// OME-Zarr's coordinate transformations, from 0.4 to 0.6.
namespace pitchlight::io::zarr {

// A row for each coordinate: its factor for each of an array's indices, and last a constant.
using Affine = std::vector<std::vector<double>>;

// The transformation is sound, but no matrix can stand for it.
struct NotAffine : InputError {
  using InputError::InputError;
};

// Reads the matrix in the array at a path.
using MatrixReader = std::function<Affine(const std::string& path)>;

Affine identity_affine(std::size_t axes);

// `before`, followed by each of `transforms`. Throws InputError for one that does not fit.
Affine transformed(Affine before, const std::vector<json::Field>& transforms,
                   const MatrixReader& read_matrix);

}  // namespace pitchlight::io::zarr

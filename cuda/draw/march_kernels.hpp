#pragma once

#include <cuda_runtime_api.h>

#include "cuda/draw/field_textures.hpp"
#include "render/kernel/film_view.hpp"
#include "render/kernel/plane.hpp"

// Kernels that draw. Pointers, those in the parameters too, are to device memory.
namespace pitchlight::cuda {

// Fails where this build holds no code that the current device can run.
cudaError_t probe_kernels();

void launch_march(const kernel::View& view, const kernel::LayerParams& layer, const FieldTextures& textures,
                  const kernel::FilmView& film, cudaStream_t stream);

void launch_sample_plane(const kernel::PlaneParams& plane, cudaTextureObject_t values, float* samples,
                         cudaStream_t stream);

}  // namespace pitchlight::cuda

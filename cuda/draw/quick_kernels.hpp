#pragma once

#include <span>

#include "cuda/draw/field_textures.hpp"
#include "render/kernel/film_view.hpp"
#include "render/kernel/stack_params.hpp"

// The kernels of kernel/quick_layers.hpp.
namespace pitchlight::cuda {

// Of two to four layers.
void launch_packed(const kernel::View& view, std::span<const kernel::LayerParams> layers,
                   cudaTextureObject_t packed, const kernel::FilmView& film, cudaStream_t stream);

void launch_labelled(const kernel::View& view, const kernel::LayerParams& layer,
                     const FieldTextures& textures, const kernel::LabelParams& labels,
                     cudaTextureObject_t numbers, const kernel::FilmView& film, cudaStream_t stream);

}  // namespace pitchlight::cuda

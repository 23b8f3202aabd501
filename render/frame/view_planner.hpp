#pragma once

#include "render/cache/lease.hpp"
#include "render/frame/film.hpp"
#include "render/kernel/bricks/page_table.hpp"
#include "render/kernel/stack_params.hpp"

namespace pitchlight {

// The rays of a frame through the scan, of which the first `landed_slices` can be drawn. `reach` is the box
// of all that is drawn, in the scan's index space.
kernel::View plan_view(const Scene& scene, const FrameRequest& request, const VolumeInfo& scan,
                       const Box& reach, std::uint64_t landed_slices);

// `box` is the part of `own` that is drawn, in its index space.
kernel::GridPlace plan_place(const VolumeInfo& own, const VolumeInfo& scan, const Box& box);

// A view in which every ray misses.
kernel::View empty_view(const Scene& scene, const FrameRequest& request);

// With `finest`, every sample takes the finest level, however large its pixel is.
kernel::Detailing plan_detailing(const Scene& scene, const FrameRequest& request, const VolumeInfo& scan,
                                 const kernel::View& view, bool finest);

kernel::Vec3 to_vec3(glm::dvec3 vector);
kernel::Affine to_affine(const glm::dmat4& matrix);

}  // namespace pitchlight

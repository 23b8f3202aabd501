#pragma once

#include "render/cache/lease.hpp"
#include "render/frame/film.hpp"
#include "render/kernel/bricks/page_table.hpp"

namespace pitchlight {

// The rays of a frame through a field of the scan, of which the first `landed_slices` can be drawn.
kernel::View plan_view(const Scene& scene, const FrameRequest& request, const VolumeInfo& scan,
                       std::uint64_t landed_slices);

// A view in which every ray misses.
kernel::View empty_view(const Scene& scene, const FrameRequest& request);

// With `finest`, every sample takes the finest level, however large its pixel is.
kernel::Detailing plan_detailing(const Scene& scene, const FrameRequest& request, const VolumeInfo& scan,
                                 const kernel::View& view, bool finest);

kernel::Vec3 to_vec3(glm::dvec3 vector);
kernel::Affine to_affine(const glm::dmat4& matrix);

}  // namespace pitchlight

// traced_voxels NAME wrong|right: mistakes that only the voxels show, and correct programs that look
// suspicious.
#include <chrono>

#include "tests/trace/programs/volume_program.cuh"

namespace {

constexpr int passes = 6;

// So that a test can see whether capturing changed the result.
void print_sum(cudaArray_t array) {
  std::vector<float> data(width * height * depth);
  cudaMemcpy3DParms p = between({}, packed(data.data()));
  p.srcArray = array;
  p.extent = elements;
  copy(p);
  double sum = 0;
  for (size_t i = 0; i < data.size(); ++i) sum += data[i] * static_cast<double>(i % 97);
  std::printf("%.17g\n", sum);
}

void feedback(float* data, bool wrong) {
  cudaArray_t array = make_array(data);
  const cudaTextureObject_t texture = make_texture(array);
  const cudaPitchedPtr next = make_pitched();
  for (int pass = 0; pass < passes; ++pass) {
    resample<<<grid, block>>>(texture, next, wrong ? 0.0F : 0.5F);
    copy(upload(next, array));
  }
  print_sum(array);
}

__global__ void diffuse(cudaTextureObject_t from, cudaSurfaceObject_t to, float offset) {
  const uint3 at = voxel();
  const float value =
      0.8F * sample(from, at, offset) + 0.1F * (sample(from, at, offset - 1) + sample(from, at, offset + 1));
  surf3Dwrite(value, to, static_cast<int>(at.x * sizeof(float)), static_cast<int>(at.y),
              static_cast<int>(at.z));
}

void surface_feedback(float* data, bool wrong) {
  cudaArray_t array = make_array(data), next = make_array(elements, cudaArraySurfaceLoadStore);
  const cudaTextureObject_t texture = make_texture(array);
  const cudaResourceDesc resource = resource_of(next);
  cudaSurfaceObject_t surface = 0;
  cudaCreateSurfaceObject(&surface, &resource);
  for (int pass = 0; pass < passes; ++pass) {
    diffuse<<<grid, block>>>(texture, surface, wrong ? 0.0F : 0.5F);
    cudaMemcpy3DParms p = upload({}, array);
    p.srcArray = next;
    copy(p);
  }
  print_sum(array);
}

void upload_as(float* data, cudaExtent size) {
  cudaMemcpy3DParms p = upload(make_cudaPitchedPtr(data, size.width * sizeof(float), size.width, size.height),
                               make_array(size));
  p.extent = size;
  copy(p);
}

void axis_order(float* data, bool wrong) {
  upload_as(data, wrong ? cudaExtent{depth, height, width} : elements);
}

void row_length(float* data, bool wrong) {
  upload_as(data, {wrong ? width - 3 : width, height, depth});
}

void slice_height(float* data, bool wrong) {
  upload_as(data, {width, wrong ? height - 2 : height, depth});
}

void element_type(float* data, bool wrong) {
  std::vector<double> wide(data, data + width * height * depth);
  upload_as(wrong ? reinterpret_cast<float*>(wide.data()) : data, elements);
}

// The rest are correct in both forms.

// Two domains send each other a face, through pinned memory, while kernels work on their interiors.
void halo_exchange(float* data, bool /*wrong*/) {
  const std::array volumes{make_pitched(data), make_pitched(data)};
  const std::array staging{make_pinned(data), make_pinned(data)};
  const std::array interior{make_stream(), make_stream()}, border{make_stream(), make_stream()};
  const auto face = [](cudaPitchedPtr from, cudaPos from_at, cudaPitchedPtr to, cudaPos to_at,
                       cudaExtent size) {
    cudaMemcpy3DParms p = between(from, to);
    p.srcPos = from_at;
    p.dstPos = to_at;
    p.extent = size;
    return p;
  };
  for (int pass = 0; pass < passes; ++pass) {
    for (size_t i = 0; i < 2; ++i) {
      auto* voxels = static_cast<float*>(volumes[i].ptr);
      fill_slices<<<grid, block, 0, interior[i]>>>(voxels, volumes[i].pitch, 2, depth - 2);
      fill_slices<<<grid, block, 0, border[i]>>>(voxels, volumes[i].pitch, 1, 2);
      copy(face(volumes[i], {0, 0, 1}, packed(staging[i]), {}, {row, height, 1}), border[i]);
      copy(face(packed(staging[i]), {}, volumes[1 - i], {0, 0, depth - 1}, {row, height, 1}), border[i]);
    }
    cudaDeviceSynchronize();
    for (size_t i = 0; i < 2; ++i) {
      const cudaExtent column{sizeof(float), height, depth};
      copy(face(volumes[i], {row - 2 * sizeof(float), 0, 0}, volumes[1 - i], {}, column), border[i]);
      copy(face(volumes[i], {sizeof(float), 0, 0}, volumes[1 - i], {row - sizeof(float), 0, 0}, column),
           interior[i]);
    }
    cudaDeviceSynchronize();
  }
}

void every_second_slice(float* data, bool /*wrong*/) {
  for (cudaPitchedPtr from : {packed(data), make_pitched(data)}) {
    from.ysize *= 2;
    cudaMemcpy3DParms p = upload(from, make_array({width, height, depth / 2}));
    p.extent.depth = depth / 2;
    copy(p);
  }
}

void zeroed_descriptor(float* data, bool /*wrong*/) {
  resample<<<grid, block>>>(make_texture(make_array(data), {}), make_pitched(), 0.5F);
}

void host_function(float* data, bool /*wrong*/) {
  float* staging = make_pinned(data);
  cudaArray_t array = make_array();
  cudaStream_t stream = make_stream();
  for (int pass = 0; pass < passes; ++pass) {
    cudaLaunchHostFunc(
        stream,
        [](void* buffer) {
          std::for_each_n(static_cast<float*>(buffer), width * height * depth, [](float& v) { v += 1; });
        },
        staging);
    copy(upload(packed(staging), array), stream);
  }
  cudaStreamSynchronize(stream);
  print_sum(array);
}

// For measuring the tracer.
void time_launches(float* /*data*/, bool /*wrong*/) {
  constexpr int count = 20'000;
  const cudaPitchedPtr volume = make_pitched();
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < count; ++i) fill_slices<<<1, 1>>>(static_cast<float*>(volume.ptr), volume.pitch, 0, 1);
  cudaDeviceSynchronize();
  const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
  std::printf("%.2f microseconds a launch\n", taken.count() / count);
}

void time_large_copies(float* /*data*/, bool /*wrong*/) {
  constexpr size_t side = 256, count = 8;
  std::vector<float> data(side * side * side);
  cudaMemcpy3DParms p = upload(make_cudaPitchedPtr(data.data(), side * sizeof(float), side, side),
                               make_array({side, side, side}));
  p.extent = {side, side, side};
  std::minstd_rand random(1);
  std::chrono::duration<double, std::milli> taken{};
  for (size_t i = 0; i < count; ++i) {
    for (size_t at = 0; at < data.size(); at += side) data[at] = static_cast<float>(random());
    const auto start = std::chrono::steady_clock::now();
    copy(p);
    cudaDeviceSynchronize();
    taken += std::chrono::steady_clock::now() - start;
  }
  std::printf("%.2f milliseconds a copy\n", taken.count() / count);
}

}  // namespace

int main(int argc, char** argv) {
  return run_named(argc, argv,
                   {{"feedback", feedback},
                    {"surface-feedback", surface_feedback},
                    {"axis-order", axis_order},
                    {"row-length", row_length},
                    {"slice-height", slice_height},
                    {"element-type", element_type},
                    {"halo-exchange", halo_exchange},
                    {"every-second-slice", every_second_slice},
                    {"zeroed-descriptor", zeroed_descriptor},
                    {"host-function", host_function},
                    {"time-launches", time_launches},
                    {"time-large-copies", time_large_copies}});
}

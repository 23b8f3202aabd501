#include <fmt/core.h>

#include <algorithm>

#include "cuda/lab/listing.hpp"

namespace pitchlight::lab {
namespace {

constexpr std::string_view preamble =
    R"(// Written by Pitchlight's upload lab. Build it with: nvcc upload.cu -o upload
// Its status is 0 if every voxel is right, 1 if some are wrong, and 2 if CUDA refuses a call.
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) check(call, #call)

void check(cudaError_t code, const char* call) {
  if (code == cudaSuccess) return;
  printf("%s: %s\n", call, cudaGetErrorName(code));
  exit(2);
}

// A copy that is known to be right, to set the experiment up and to fetch its result.
void transfer(cudaPitchedPtr plain, cudaPitchedPtr buffer, cudaArray_t array, cudaExtent extent, bool back) {
  cudaMemcpy3DParms p = {};
  (back ? p.dstPtr : p.srcPtr) = plain;
  (back ? p.srcPtr : p.dstPtr) = buffer;
  (back ? p.srcArray : p.dstArray) = array;
  p.extent = extent;
  p.kind = cudaMemcpyDefault;
  CHECK(cudaMemcpy3D(&p));
}
)";

constexpr std::string_view producer = R"(
__global__ void produce(const void* from, void* to, size_t bytes) {
  for (long long start = clock64(); clock64() - start < 400000000;) {
  }
  for (size_t i = threadIdx.x; i < bytes; i += blockDim.x) ((char*)to)[i] = ((const char*)from)[i];
}
)";

constexpr std::string_view diffusion = R"(  for (int round = 0; round < {}; ++round) {{
    const std::vector<double> before = meant;
    for (size_t i = 0; i < meant.size(); ++i) {{
      auto pair = [&](size_t step, size_t count) {{
        return before[i / step % count > 0 ? i - step : i] + before[i / step % count + 1 < count ? i + step : i];
      }};
      meant[i] = {} * before[i] + {} * (pair(1, W) + pair(W, H) + pair(W * H, D));
    }}
  }}
)";

std::string indented(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text += "  " + line + '\n';
  return text;
}

std::string definitions(const Experiment& experiment, const Listing& listing) {
  const Extent size = experiment.size;
  std::string text = fmt::format(
      "\nconstexpr size_t W = {}, H = {}, D = {}, channels = {};\nusing Voxel = {};\nusing Found = {};\n",
      size.width.value(), size.height, size.depth, experiment.format.channels,
      channel_type_name(experiment.format), channel_type_name(read_format(experiment)));
  Bytes slack;
  for (std::size_t i = 0; i < experiment.buffers.size(); ++i) {
    if (experiment.buffers[i].storage != Storage::pageable) continue;
    slack = std::max(slack,
                     Bytes{room_for(experiment, i).value() - experiment.buffers[i].memory.capacity->value()});
  }
  text += slack == Bytes{} ? "\nvoid* host_memory(size_t bytes) { return calloc(bytes, 1); }\n"
                           : fmt::format(
                                 "\n// With room for the call to overrun.\nvoid* host_memory(size_t bytes) "
                                 "{{ return calloc(bytes + {}u, 1); }}\n",
                                 slack.value());
  if (std::ranges::count(experiment.steps, Action::produce, &Step::action) > 0) text += producer;
  if (experiment.ends_in_array()) {
    text += "\n__global__ void read_voxels(cudaTextureObject_t texture, cudaPitchedPtr out) {\n" +
            indented(listing.fetch) +
            "  ((Found*)((char*)out.ptr + (k * H + j) * out.pitch))[i] = value;\n}\n";
  }
  return text;
}

// The source gets the volume, and everything else zeros, so that what is never copied counts as wrong.
std::string filling(const Experiment& experiment) {
  const bool floats = experiment.format.number == copy3d::Number::floating;
  std::string text = fmt::format(
      "\n  std::vector<Voxel> volume(W * H * D * channels);\n"
      "  for (size_t i = 0; i < volume.size(); ++i) volume[i] = {};\n"
      "  const size_t row = W * channels * sizeof(Voxel);\n",
      floats                        ? "(1 + i * 7919 % 1000003) / 1000003.0f"
      : experiment.format.bits == 8 ? "1 + i * 37 % 251"
                                    : "1 + i * 37 % 32749");
  for (std::size_t i = 0; i < experiment.buffers.size(); ++i) {
    const Buffer& buffer = experiment.buffers[i];
    const std::string name = buffer_name(experiment, i);
    const auto [width, height, depth] = buffer.memory.size;
    const std::uint64_t row = buffer.memory.row().value();
    const bool array = buffer.storage == Storage::array;
    const std::string from = i == 0 ? "volume.data(), row, row, H"
                                    : fmt::format("std::vector<char>({}).data(), {}, {}, {}",
                                                  row * height * depth, row, row, height);
    text +=
        fmt::format("  transfer({{{}}}, {}, {{{}, {}, {}}}, false);\n", from,
                    array ? "{}, " + name : name + ", nullptr", array ? width.value() : row, height, depth);
  }
  return text + "  CHECK(cudaDeviceSynchronize());\n\n";
}

std::string reading_back(const Experiment& experiment, const Listing& listing) {
  std::string text = "  CHECK(cudaDeviceSynchronize());\n\n";
  if (experiment.ends_in_array()) {
    text += indented(listing.texture) +
            "  cudaPitchedPtr target;\n  CHECK(cudaMalloc3D(&target, make_cudaExtent(W * sizeof(Found), H, "
            "D)));\n"
            "  read_voxels<<<dim3(W, H, D), 1>>>(texture, target);\n";
    if (experiment.reading.rounds > 1) {
      text += fmt::format(
          "  for (int round = 1; round < {}; ++round) {{\n    transfer(target, {{}}, array, {{W, H, D}}, "
          "false);\n"
          "    read_voxels<<<dim3(W, H, D), 1>>>(texture, target);\n  }}\n",
          experiment.reading.rounds);
    }
    text += "  CHECK(cudaGetLastError());\n";
  }
  return text +
         "  std::vector<Found> found(W * H * D);\n"
         "  transfer({found.data(), W * sizeof(Found), W, H}, target, nullptr, {W * sizeof(Found), H, D}, "
         "true);\n\n";
}

std::string checking(const Experiment& experiment) {
  const auto& [box, from, to] = experiment.aim;
  const Reading& reading = experiment.reading;
  const auto plus = [](const char* name, std::uint64_t offset) {
    return offset == 0 ? name : fmt::format("({} + {})", name, offset);
  };
  std::string text = fmt::format(
      "  std::vector<double> meant(W * H * D);\n"
      "  for (size_t k = 0; k < {}; ++k)\n    for (size_t j = 0; j < {}; ++j)\n      for (size_t i = 0; i < "
      "{}; ++i)\n"
      "        meant[({} * H + {}) * W + {}] = volume[(({} * H + {}) * W + {} % W) * channels]{};\n",
      box.depth, box.height, box.width.value(), plus("k", to.z), plus("j", to.y), plus("i", to.x.value()),
      plus("k", from.z), plus("j", from.y), plus("i", from.x.value() + reading.shift),
      reading.sampling.normalized_read ? fmt::format(" / {:.1f}", full_scale(experiment.format)) : "");
  if (reading.diffuses) text += fmt::format(diffusion, reading.rounds, centre_weight, neighbour_weight);
  return text +
         fmt::format(
             "  size_t wrong = 0;\n"
             "  for (size_t i = 0; i < found.size(); ++i) wrong += !(std::fabs(found[i] - meant[i]) <= {});\n"
             "  printf(\"%zu of %zu voxels are wrong\\n\", wrong, found.size());\n  return wrong != 0;\n}}\n",
             tolerance_of(experiment));
}

}  // namespace

std::string program_of(const Experiment& experiment) {
  const Listing listing = listing_of(experiment);
  return std::string(preamble) + definitions(experiment, listing) + "\nint main() {\n" +
         indented(listing.allocations) + filling(experiment) + indented(listing.steps) +
         reading_back(experiment, listing) + checking(experiment);
}

}  // namespace pitchlight::lab

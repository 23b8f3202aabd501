// traced_driver NAME wrong|right: as runtime_mistakes.cpp, through the driver API.
#include <cuda.h>

#include <string>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string mistake = std::string(argv[2]) == "wrong" ? argv[1] : "";
  constexpr size_t width = 60, height = 50, depth = 40, row = width * sizeof(float);
  const std::vector<float> data(width * height * depth, 1.0F);
  CUcontext context = nullptr;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);

  CUDA_MEMCPY2D fill{.srcMemoryType = CU_MEMORYTYPE_HOST,
                     .srcHost = data.data(),
                     .srcPitch = row,
                     .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                     .WidthInBytes = row,
                     .Height = height * depth};
  cuMemAllocPitch(&fill.dstDevice, &fill.dstPitch, row, height * depth, sizeof(float));
  if (mistake == "flat-copy") {
    cuMemcpyHtoD(fill.dstDevice, data.data(), row * height * depth);
  } else {
    cuMemcpy2D(&fill);
  }

  const CUDA_ARRAY3D_DESCRIPTOR shape{width, height, depth, CU_AD_FORMAT_FLOAT, 1, 0};
  CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                     .srcDevice = fill.dstDevice,
                     .srcPitch = fill.dstPitch,
                     .srcHeight = height,
                     .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                     .WidthInBytes = mistake == "width-in-elements" ? width : row,
                     .Height = height,
                     .Depth = depth};
  cuArray3DCreate(&copy.dstArray, &shape);
  cuMemcpy3D(&copy);

  CUDA_RESOURCE_DESC resource{};
  resource.res.array.hArray = copy.dstArray;
  const CUDA_TEXTURE_DESC wrapping{
      .addressMode = {CU_TR_ADDRESS_MODE_WRAP, CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP},
      .flags = mistake == "wrap" ? 0U : CU_TRSF_NORMALIZED_COORDINATES};
  CUtexObject texture = 0;
  return cuTexObjectCreate(&texture, &resource, &wrapping, nullptr);
}

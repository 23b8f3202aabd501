// traced_scan FILE WIDTH HEIGHT DEPTH: uploads a raw uint8 scan by way of a pitched buffer, which it fills
// with a flat copy. The manual's picture of a capture is of this program.
#include <cuda_runtime.h>

#include <fstream>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  const cudaExtent size = make_cudaExtent(std::stoul(argv[2]), std::stoul(argv[3]), std::stoul(argv[4]));
  std::vector<char> scan(size.width * size.height * size.depth);
  if (!std::ifstream(argv[1], std::ios::binary).read(scan.data(), std::ssize(scan))) return 1;

  cudaMemcpy3DParms p{};
  cudaMalloc3D(&p.srcPtr, size);
  cudaMemcpy(p.srcPtr.ptr, scan.data(), scan.size(), cudaMemcpyHostToDevice);

  const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
  cudaMalloc3DArray(&p.dstArray, &format, size);
  p.kind = cudaMemcpyDeviceToDevice;
  constexpr size_t slab = 32;
  for (size_t z = 0; z < size.depth; z += slab) {
    p.srcPos.z = p.dstPos.z = z;
    p.extent = make_cudaExtent(size.width, size.height, std::min(slab, size.depth - z));
    cudaMemcpy3D(&p);
  }
  return cudaDeviceSynchronize();
}

#include <copy3d/copy3d.hpp>
#include <vector>

int main() {  // NOLINT(bugprone-exception-escape): uncaught, an error still prints its message.
  const copy3d::Extent size{copy3d::Elements{61}, 50, 40};
  const std::vector<float> voxels(size.count(), 1.0F);
  copy3d::Pitched<float> staging(size);
  copy3d::Array<float> array(size);
  copy3d::copy(copy3d::host(voxels, size), staging);
  copy3d::copy(staging, array);  // array.handle() is ready for a texture.
}

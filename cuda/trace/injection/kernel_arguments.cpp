#include "cuda/trace/injection/kernel_arguments.hpp"

#include "cuda/trace/injection/driver.hpp"

namespace pitchlight::trace {
namespace {

const char* packed_arguments(void** extra) {
  for (; extra != nullptr && address_of(extra[0]) != CU_LAUNCH_PARAM_END_AS_INT; extra += 2) {
    if (address_of(extra[0]) == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT)
      return static_cast<const char*>(extra[1]);
  }
  return nullptr;
}

}  // namespace

std::optional<std::vector<std::string_view>> arguments_of(const Launch& launch) {
  const char* packed = packed_arguments(launch.extra);
  std::vector<std::string_view> arguments;
  if (launch.arguments == nullptr && packed == nullptr) return arguments;
  // A launch takes either a CUkernel or a CUfunction, and does not say which.
  for (const Driver::ParameterInfo* describe : {&driver().function_parameter, &driver().kernel_parameter}) {
    std::size_t offset = 0, size = 0;
    for (std::size_t i = 0; (*describe)(launch.function, i, &offset, &size) == CUDA_SUCCESS; ++i)
      arguments.emplace_back(
          packed != nullptr ? packed + offset : static_cast<const char*>(launch.arguments[i]), size);
    if (!arguments.empty()) return arguments;
  }
  std::size_t offset = 0, size = 0;
  if (driver().function_parameter(launch.function, 0, &offset, &size) == CUDA_ERROR_NOT_SUPPORTED)
    return std::nullopt;
  return arguments;
}

}  // namespace pitchlight::trace

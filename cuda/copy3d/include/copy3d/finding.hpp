#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace copy3d {

// The results that the rules can predict, numbered as cudaError_t is.
enum class Status {
  success = 0,
  invalid_value = 1,
  invalid_pitch_value = 12,
  invalid_channel_descriptor = 20,
  invalid_filter_setting = 26,
  invalid_norm_setting = 27
};

enum class Verdict { ok, refused, silently_wrong };

struct Finding {
  std::string rule;   // A stable name, such as "extent-in-bytes".
  std::string field;  // As the caller's code spells it, such as "srcPtr.pitch".
  std::string message;
  std::string fix;
  bool certain = true;  // Otherwise a correct program could have made the same call.

  bool operator==(const Finding&) const = default;
};

struct Judgement {
  Verdict verdict = Verdict::ok;
  Status status = Status::success;  // What CUDA returns.
  std::vector<Finding> findings;    // The likeliest cause first. Never empty unless the verdict is ok.
};

constexpr std::string_view name_of(Status status) {
  switch (status) {
    case Status::success:
      break;
    case Status::invalid_value:
      return "cudaErrorInvalidValue";
    case Status::invalid_pitch_value:
      return "cudaErrorInvalidPitchValue";
    case Status::invalid_channel_descriptor:
      return "cudaErrorInvalidChannelDescriptor";
    case Status::invalid_filter_setting:
      return "cudaErrorInvalidFilterSetting";
    case Status::invalid_norm_setting:
      return "cudaErrorInvalidNormSetting";
  }
  return "cudaSuccess";
}

constexpr std::string_view name_of(Verdict verdict) {
  if (verdict == Verdict::ok) return "ok";
  return verdict == Verdict::refused ? "refused" : "silently-wrong";
}

}  // namespace copy3d

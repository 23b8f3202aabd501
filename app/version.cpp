#include "app/version.hpp"

namespace pitchlight {

std::string_view version() {
  return PITCHLIGHT_VERSION;
}

}  // namespace pitchlight

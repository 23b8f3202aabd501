#include "io/volume/modality.hpp"

#include <string>

#include "io/base/text.hpp"

namespace pitchlight::io {

DataKind kind_of_modality(std::string_view modality) {
  std::string code = lower_case(trimmed(modality));
  if (code.starts_with("met_mod_")) code.erase(0, 8);
  if (is_one_of(code, "ct cbct")) return DataKind::ct;
  if (is_one_of(code, "mr mri dwmri")) return DataKind::mr;
  if (is_one_of(code, "pt pet nm spect")) return DataKind::pet;
  return DataKind::unknown;
}

}  // namespace pitchlight::io

#pragma once

// Vectors of no fixed size cannot be members of a struct, and the other sets left out add little but compile
// time.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3 | HWY_AVX3_DL)

# The C++ header uses copy3d's sizes, which are installed beside it and need no CUDA.
include(${CMAKE_CURRENT_LIST_DIR}/PitchlightTargets.cmake)

pitchlight_tests(copy3d RUNS_PROGRAM LINK pitchlight_lab nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS}
  $<$<BOOL:${PITCHLIGHT_HAS_CUDA}>:copy3d::copy3d>)
target_compile_definitions(copy3d_tests PRIVATE
  COPY3D_SOURCE_DIR="${PROJECT_SOURCE_DIR}/cuda/copy3d" CMAKE_PROGRAM="${CMAKE_COMMAND}"
  CMAKE_GENERATOR="${CMAKE_GENERATOR}" CXX_PROGRAM="${CMAKE_CXX_COMPILER}" CUDA_BIN_DIR="${CUDAToolkit_BIN_DIR}")

pitchlight_tests(lab RUNS_PROGRAM LINK pitchlight_lab nlohmann_json::nlohmann_json)
target_compile_definitions(lab_tests PRIVATE NVCC_PROGRAM="${CMAKE_CUDA_COMPILER}" CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")

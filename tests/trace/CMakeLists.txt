pitchlight_tests(trace RUNS_PROGRAM LINK pitchlight_trace pitchlight_lab)
target_compile_definitions(trace_tests PRIVATE TRACE_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
  HAS_TRACER=$<TARGET_EXISTS:pitchlight_injection>)
if(NOT TARGET pitchlight_injection)
  return()
endif()

# Programs to be traced, built in the ways that people build theirs.
function(traced_program name source)
  add_executable(${name} programs/${source})
  target_link_libraries(${name} PRIVATE pitchlight_options ${ARGN})
  target_compile_options(${name} PRIVATE -g -O0)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(trace_tests ${name})
endfunction()
traced_program(traced_static runtime_mistakes.cpp CUDA::cudart_static)
traced_program(traced_per_thread runtime_mistakes.cpp CUDA::cudart)
target_compile_definitions(traced_per_thread PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)
traced_program(traced_driver driver_mistakes.cpp CUDA::cuda_driver)

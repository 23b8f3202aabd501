include(GoogleTest)
# Tests spend their time in the libraries, so optimising them further only slows the build.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Og>)
pitchlight_precompile(test_headers GTest::gmock)

pitchlight_layer(test_support SOURCES support/*.cpp PUBLIC pitchlight_render pitchlight_os GTest::gmock PRIVATE PNG::PNG)

# pitchlight_tests(NAME [RUNS_PROGRAM] LINK target...) makes tests/NAME_tests from this folder's sources.
function(pitchlight_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "RUNS_PROGRAM" "" "LINK")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE pitchlight_test_support GTest::gmock_main rapidcheck ${arg_LINK})
  target_precompile_headers(${name}_tests REUSE_FROM ${precompiled_headers})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  if(arg_RUNS_PROGRAM)
    add_dependencies(${name}_tests pitchlight)
  endif()
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 600 ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

pitchlight_add_folders(*)

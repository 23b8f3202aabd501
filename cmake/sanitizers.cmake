set(PITCHLIGHT_SANITIZE "" CACHE STRING "Sanitizers for host code, as -fsanitize takes them")
option(PITCHLIGHT_FUZZER "Build tests/fuzzer, which needs Clang" OFF)

if(PITCHLIGHT_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  target_compile_options(pitchlight_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${PITCHLIGHT_SANITIZE};-fno-sanitize-recover=all;-fno-omit-frame-pointer>")
  target_link_options(pitchlight_options INTERFACE -fsanitize=${PITCHLIGHT_SANITIZE})
  # Also catches an index that is past the end of a span or a string but inside its allocation.
  target_compile_definitions(pitchlight_options INTERFACE _GLIBCXX_ASSERTIONS)
endif()

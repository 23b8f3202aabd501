# What every target of the project shares: the include root and the warnings.
add_library(pitchlight_options INTERFACE)
target_include_directories(pitchlight_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(pitchlight_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wno-sign-conversion>"
  # Designated initialisers leave defaulted members out on purpose.
  "$<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>"
  # GCC 12 reports overlapping copies inside std::string that cannot happen (GCC bug 105329).
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
# Programs are compiled as libraries are, so that one precompiled header suits both.
set(CMAKE_CXX_COMPILE_OPTIONS_PIE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
if(PITCHLIGHT_WERROR)
  target_compile_options(pitchlight_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()

# Compiles cmake/NAME.hpp once, for the layers and tests that this folder and those below it define from here on.
# A source whose flags do not suit the compiled form reads the header as text, which is no cause for a warning.
set(CMAKE_CXX_COMPILE_OPTIONS_INVALID_PCH "")
function(pitchlight_precompile name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(pitchlight_${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(pitchlight_${name} PRIVATE pitchlight_options glm::glm fmt::fmt ${ARGN})
  target_precompile_headers(pitchlight_${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/cmake/${name}.hpp>")
  set(precompiled_headers pitchlight_${name} PARENT_SCOPE)
endfunction()

# pitchlight_layer(NAME SOURCES glob... [PUBLIC target...] [PRIVATE target...])
# Makes the static library pitchlight_NAME.
function(pitchlight_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  add_library(pitchlight_${name} STATIC ${sources})
  target_link_libraries(pitchlight_${name} PUBLIC pitchlight_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  target_precompile_headers(pitchlight_${name} REUSE_FROM ${precompiled_headers})
endfunction()

# Adds each folder that matches one of the globs and has a CMakeLists.txt.
function(pitchlight_add_folders)
  foreach(pattern IN LISTS ARGN)
    file(GLOB lists CONFIGURE_DEPENDS ${pattern}/CMakeLists.txt)
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH folder)
      add_subdirectory(${folder})
    endforeach()
  endforeach()
endfunction()

if(NOT PITCHLIGHT_HAS_CUDA)
  return()
endif()
pitchlight_tests(faults LINK pitchlight_app)
# The linker sends the product's calls to saboteur.cpp, so the program itself holds no hook.
file(STRINGS saboteur.cpp wrappers REGEX "^cudaError_t __wrap_")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS saboteur.cpp)
list(TRANSFORM wrappers REPLACE ".*__wrap_([A-Za-z0-9]+).*" "LINKER:--wrap=\\1")
target_link_options(faults_tests PRIVATE ${wrappers})

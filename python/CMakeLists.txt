# The module is plain Python over the C interface, so one build serves every interpreter. It is made in build/python.
set(module ${CMAKE_CURRENT_BINARY_DIR}/pitchlight)
file(GLOB sources CONFIGURE_DEPENDS pitchlight/*.py pitchlight/py.typed)
file(MAKE_DIRECTORY ${module})
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${module}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ../../libpitchlight.so.0 ${module}/libpitchlight.so.0 SYMBOLIC)

add_executable(write_settings write_settings.cpp)
target_link_libraries(write_settings PRIVATE pitchlight_api)
target_precompile_headers(write_settings REUSE_FROM ${precompiled_headers})
add_custom_command(OUTPUT ${module}/_settings.py COMMAND write_settings ${module}/_settings.py DEPENDS write_settings)
add_custom_target(python_module DEPENDS ${module}/_settings.py pitchlight_library)
add_dependencies(installable python_module)

if(SKBUILD)
  # A wheel holds the library, and the programs that it starts.
  install(FILES ${sources} ${module}/_settings.py DESTINATION pitchlight COMPONENT wheel)
  install(PROGRAMS $<TARGET_FILE:pitchlight_library> $<TARGET_FILE:pitchlight> $<TARGET_FILE:pitchlight-decode>
    $<TARGET_FILE:pitchlight-hdf5> DESTINATION pitchlight COMPONENT wheel)
  return()
endif()
set(folder lib/python3/dist-packages/pitchlight)
file(CREATE_LINK ../../../libpitchlight.so.0 ${CMAKE_CURRENT_BINARY_DIR}/libpitchlight.so.0 SYMBOLIC)
install(FILES ${sources} ${module}/_settings.py ${CMAKE_CURRENT_BINARY_DIR}/libpitchlight.so.0 DESTINATION ${folder})

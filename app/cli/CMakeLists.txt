file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp options/*.cpp)
list(REMOVE_ITEM sources main.cpp)
pitchlight_layer(cli SOURCES ${sources} PUBLIC pitchlight_app
  PRIVATE CLI11::CLI11 $<TARGET_NAME_IF_EXISTS:pitchlight_gui> $<TARGET_NAME_IF_EXISTS:pitchlight_bench>)

foreach(source IN LISTS sources)
  if(source MATCHES "^(.+_command)\\.cpp$")
    string(APPEND command_declarations "Command ${CMAKE_MATCH_1}();\n")
    string(APPEND command_calls "${CMAKE_MATCH_1}(), ")
  endif()
endforeach()
configure_file(commands.hpp.in generated/commands.hpp @ONLY)

add_executable(pitchlight main.cpp)
target_include_directories(pitchlight PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(pitchlight PRIVATE pitchlight_cli)
set_target_properties(pitchlight PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(GLOB manual_sources CONFIGURE_DEPENDS manual/*.cpp)
add_executable(write_manual ${manual_sources})
target_include_directories(write_manual PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(write_manual PRIVATE pitchlight_cli)
add_custom_command(OUTPUT pitchlight.1 pitchlight.bash _pitchlight COMMAND write_manual DEPENDS write_manual)
# All that `cmake --install` needs.
add_custom_target(installable ALL DEPENDS pitchlight pitchlight-decode pitchlight-hdf5 pitchlight.1 pitchlight.bash _pitchlight)

# Usable on its own, by add_subdirectory, and by find_package(copy3d) once installed.
cmake_minimum_required(VERSION 3.25)
project(copy3d VERSION 0.2.0 LANGUAGES CXX)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# copy3d::rules is the part that needs no CUDA: units, the description of a call, the rules and the model.
add_library(copy3d_rules INTERFACE)
add_library(copy3d::rules ALIAS copy3d_rules)
set_target_properties(copy3d_rules PROPERTIES EXPORT_NAME rules)
target_compile_features(copy3d_rules INTERFACE cxx_std_20)
target_include_directories(copy3d_rules INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

add_library(copy3d INTERFACE)
add_library(copy3d::copy3d ALIAS copy3d)
target_link_libraries(copy3d INTERFACE copy3d_rules CUDA::cudart_static)

if(DEFINED PITCHLIGHT_HAS_CUDA)
  # Pitchlight has looked for the toolkit already, and builds without one.
  add_library(pitchlight_copy_rules ALIAS copy3d_rules)
else()
  find_package(CUDAToolkit 12 REQUIRED GLOBAL)
endif()

set(package ${CMAKE_INSTALL_DATADIR}/cmake/copy3d)
write_basic_package_version_file(copy3dConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(DIRECTORY include/copy3d TYPE INCLUDE)
install(TARGETS copy3d copy3d_rules EXPORT copy3dTargets)
install(EXPORT copy3dTargets NAMESPACE copy3d:: DESTINATION ${package})
install(FILES copy3dConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/copy3dConfigVersion.cmake DESTINATION ${package})

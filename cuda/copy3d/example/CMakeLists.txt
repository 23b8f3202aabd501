cmake_minimum_required(VERSION 3.25)
project(upload LANGUAGES CXX)

if(COPY3D_SOURCE_DIR)
  add_subdirectory(${COPY3D_SOURCE_DIR} copy3d)
else()
  find_package(copy3d 0.1 REQUIRED)
endif()

add_executable(upload upload.cpp)
target_link_libraries(upload PRIVATE copy3d::copy3d)

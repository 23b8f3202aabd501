add_executable(open_with_pitchlight EXCLUDE_FROM_ALL open_with_pitchlight.cpp)
target_link_libraries(open_with_pitchlight PRIVATE pitchlight_io)

add_executable(choose_first_picture EXCLUDE_FROM_ALL choose_first_picture.cpp)
target_link_libraries(choose_first_picture PRIVATE pitchlight_engine)

# ITK is only a peer to compare with, so scripts/install-packages leaves it out. Install libinsighttoolkit5-dev
# and run bench/open/compare. Its templated readers take minutes to compile.
option(PITCHLIGHT_OPEN_BENCHMARK "Build the comparison of opening times with plain ITK readers" OFF)
if(NOT PITCHLIGHT_OPEN_BENCHMARK)
  return()
endif()

find_package(ITK 5.2 REQUIRED COMPONENTS ITKIOGDCM ITKIONIFTI)

# Two programs, because ITK's NIfTI library and Pitchlight's define the same symbols.
add_executable(open_with_itk EXCLUDE_FROM_ALL open_with_itk.cpp)
target_include_directories(open_with_itk SYSTEM PRIVATE ${ITK_INCLUDE_DIRS} ${gdcmMSFF_HEADERS})
target_link_libraries(open_with_itk PRIVATE pitchlight_options ${ITK_LIBRARIES}
  ${gdcmMSFF_LIBRARY} ${gdcmDSED_LIBRARY} ${gdcmCommon_LIBRARY})

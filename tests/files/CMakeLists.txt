# Writers of sound and unsound volume files, for the readers' tests and the fuzzers.
find_package(ZLIB REQUIRED)
pitchlight_layer(test_files SOURCES *.cpp
  PUBLIC pitchlight_test_support pitchlight_io pitchlight_format_libraries PRIVATE ZLIB::ZLIB pitchlight_libhdf5)

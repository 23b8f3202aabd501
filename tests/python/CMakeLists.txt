# Debian's own Python has the packages, whatever comes first on PATH.
find_program(PITCHLIGHT_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  add_test(NAME Python.${name} COMMAND ${PITCHLIGHT_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(Python.${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PITCHLIGHT_PROGRAM=$<TARGET_FILE:pitchlight>")
endforeach()

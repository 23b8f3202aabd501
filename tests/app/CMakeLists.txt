pitchlight_tests(app RUNS_PROGRAM LINK pitchlight_cli)
add_test(NAME Layers.AnUpwardIncludeIsCaught COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh ${PROJECT_SOURCE_DIR}/scripts/check-layers)

pitchlight_tests(team RUNS_PROGRAM LINK pitchlight_view_files)
target_compile_definitions(team_tests PRIVATE PITCHLIGHT_MPIRUN="$<$<BOOL:${PITCHLIGHT_HAS_MPI}>:${MPIEXEC_EXECUTABLE}>")

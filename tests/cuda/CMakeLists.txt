if(PITCHLIGHT_HAS_CUDA)
  pitchlight_tests(cuda LINK pitchlight_app)
endif()

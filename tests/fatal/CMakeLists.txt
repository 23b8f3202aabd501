# A program of its own, because no CUDA call works after this test.
pitchlight_tests(fatal LINK pitchlight_app)

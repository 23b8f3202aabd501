pitchlight_tests(backend LINK pitchlight_app)

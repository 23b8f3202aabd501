pitchlight_tests(bricks LINK pitchlight_engine)

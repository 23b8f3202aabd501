pitchlight_tests(render LINK $<TARGET_NAME_IF_EXISTS:pitchlight_cpu>)

pkg_check_modules(xlib REQUIRED IMPORTED_TARGET x11)
pitchlight_tests(gui RUNS_PROGRAM LINK pitchlight_view_files pitchlight_fake_capture PkgConfig::xlib)

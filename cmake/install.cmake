# What `cmake --install` and the Debian package hold, besides the tracer, the decoder and copy3d, which install themselves.
set(CMAKE_INSTALL_DOCDIR share/doc/pitchlight)
include(GNUInstallDirs)
set(generated ${PROJECT_BINARY_DIR}/app/cli)
set(share ${CMAKE_INSTALL_DATADIR})

# The program looks for the tracer and the decoder in ../lib/pitchlight.
install(TARGETS pitchlight DESTINATION bin)
install(FILES ${generated}/pitchlight.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/pitchlight.bash DESTINATION ${share}/bash-completion/completions RENAME pitchlight)
# Debian's zsh looks in site-functions under /usr/local only.
install(CODE "
  set(folder site-functions)
  if(CMAKE_INSTALL_PREFIX STREQUAL /usr)
    set(folder vendor-completions)
  endif()
  file(INSTALL \"${generated}/_pitchlight\" DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${share}/zsh/\${folder}\")")
install(FILES assets/pitchlight.desktop DESTINATION ${share}/applications)
install(FILES assets/pitchlight.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES assets/file-types.xml DESTINATION ${share}/mime/packages RENAME pitchlight.xml)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES third_party/NOTICE.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences)
foreach(package libimgui-dev libglm-dev libcli11-dev nlohmann-json3-dev libhwy-dev python3-glad fonts-inter
    fonts-jetbrains-mono)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${package} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME pitchlight)
set(CPACK_PACKAGE_CONTACT "The Pitchlight authors")
set(CPACK_PACKAGE_DESCRIPTION "Opens DICOM, NIfTI, NRRD, TIFF and other volumes, and draws them with CUDA or on
the CPU. Also explains and traces 3D copies in CUDA programs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# GLFW opens libGL by name, so no scan finds it. The CUDA runtime is linked in, and a driver is optional.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libgl1)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, ffmpeg, libgl1-mesa-dri, python3-numpy, shared-mime-info")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS binutils)
# MPI brings many libraries that a desktop has no use for, so its module is a package of its own.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_NAME pitchlight)
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/assets/prerm)
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "pitchlight (= ${PROJECT_VERSION}), openmpi-bin")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS "")
set(CPACK_DEBIAN_MPI_PACKAGE_SUGGESTS "")
set(CPACK_DEBIAN_MPI_DESCRIPTION "Lets mpirun share Pitchlight's films, pictures and conversions between machines.")
include(CPack)

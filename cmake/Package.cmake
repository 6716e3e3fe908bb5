# CPack reads this before it makes each package.
if(NOT CPACK_HANREI_HAS_MPI)
  message(FATAL_ERROR "A package has the MPI module, which was not built. Use ./dev package.")
endif()

set(components program notices)
if(CPACK_GENERATOR STREQUAL DEB)
  # CPack's own search would include the MPI module, and so make Open MPI a dependency.
  set(scratch "${CPACK_PACKAGE_DIRECTORY}/_CPack_Packages/dependencies")
  file(WRITE "${scratch}/debian/control" "")
  file(MAKE_DIRECTORY "${scratch}/debian/hanrei/DEBIAN")
  file(COPY "${CPACK_HANREI_BUILD}/hanrei" DESTINATION "${scratch}/debian/hanrei/usr/bin")
  execute_process(COMMAND dpkg-shlibdeps -O --warnings=0 debian/hanrei/usr/bin/hanrei WORKING_DIRECTORY "${scratch}"
                  OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "shlibs:Depends=" "" CPACK_DEBIAN_PACKAGE_DEPENDS "${found}")
else()
  list(APPEND components libraries)
endif()

set(CPACK_INSTALL_CMAKE_PROJECTS "")
foreach(component IN LISTS components)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${CPACK_HANREI_BUILD}" hanrei ${component} /)
endforeach()

# What `cmake --install` installs, and the packages that `cpack` makes. docs/install.md has the layout.
#
#   component   holds                                      is in
#   program     the program, its manual and examples       every installation
#   notices     the licences of what is compiled into it   the .deb and the tarball
#   libraries   the shared libraries, with their licences  the tarball

# The program finds its files in ../lib/hanrei (support/host.hpp), so these folders are not for the user to choose.
set(hanrei_private lib/hanrei)
set(hanrei_docs share/doc/hanrei)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

# Unlike a RUNPATH, an RPATH also serves the libraries' own dependencies, so they can be carried unchanged.
target_link_options(hanrei PRIVATE -Wl,--disable-new-dtags)
set_target_properties(hanrei PROPERTIES INSTALL_RPATH "$ORIGIN/../${hanrei_private}" INSTALL_RPATH_USE_LINK_PATH ON
                                        BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS hanrei DESTINATION bin)
if(TARGET hanrei-mpi)
  set_target_properties(hanrei-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS hanrei-mpi DESTINATION ${hanrei_private})
endif()
install(FILES "${PROJECT_BINARY_DIR}/hanrei-verify.jar" DESTINATION share/java)
install(FILES README.md README.ja.md CHANGELOG.md DESTINATION ${hanrei_docs})
install(DIRECTORY docs examples DESTINATION ${hanrei_docs})

function(hanrei_install_step component call)
  install(CODE "include(\"${PROJECT_SOURCE_DIR}/cmake/InstallSteps.cmake\")\n${call}" COMPONENT ${component} ${ARGN})
endfunction()
hanrei_install_step(program "install_help(\"$<TARGET_FILE:hanrei>\")")
hanrei_install_step(notices "install_compiled_in_notices(${hanrei_docs}/licences)" EXCLUDE_FROM_ALL)
hanrei_install_step(libraries "install_libraries(\"$<TARGET_FILE:hanrei>\" ${hanrei_private} ${hanrei_docs}/licences)"
                    EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CHECKSUM SHA256)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "hanrei-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The hanrei maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "model checker for tables, Promela, CSPm, Java, VDM++ and Event-B")
set(CPACK_PACKAGE_DESCRIPTION "hanrei tries every order in which the events of a design can occur, and either
shows that nothing goes wrong or gives a short way to a fault.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openjdk-17-jdk-headless | openjdk-21-jdk-headless, cvc5, z3")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openmpi-bin, graphviz")
set(CPACK_HANREI_BUILD "${PROJECT_BINARY_DIR}")
set(CPACK_HANREI_HAS_MPI "${mpi_FOUND}")
set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_SOURCE_DIR}/cmake/Package.cmake")
include(CPack)

# The steps that run while installing. Destinations are relative to the prefix.
cmake_policy(VERSION 3.25)

function(output_of result)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

# A macro, as the manifest is a variable. `text` names one, since a macro would read its value as code.
macro(install_text destination text)
  set(installed "${CMAKE_INSTALL_PREFIX}/${destination}")
  message(STATUS "Installing: $ENV{DESTDIR}${installed}")
  file(WRITE "$ENV{DESTDIR}${installed}" "${${text}}")
  file(CHMOD "$ENV{DESTDIR}${installed}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${installed}")
endmacro()

# The manual page and the completions come from the program, which knows its options.
function(install_help program)
  output_of(page "${program}" manual)
  install_text(share/man/man1/hanrei.1 page)
  output_of(bash "${program}" completion bash)
  install_text(share/bash-completion/completions/hanrei bash)
  output_of(fish "${program}" completion fish)
  install_text(share/fish/vendor_completions.d/hanrei.fish fish)
  # zsh runs this file as the function itself, the first time. Debian's looks in another folder below /usr.
  output_of(zsh "${program}" completion zsh)
  set(zsh "#compdef hanrei\n${zsh}_hanrei \"$@\"\n")
  if(CMAKE_INSTALL_PREFIX MATCHES "/usr$")
    install_text(share/zsh/vendor-completions/_hanrei zsh)
  else()
    install_text(share/zsh/site-functions/_hanrei zsh)
  endif()
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()

# Debian's notice for each package, the texts that these refer to, and a list of where the sources are.
function(install_notices destination list_name)
  foreach(package IN LISTS ARGN)
    file(READ /usr/share/doc/${package}/copyright notice)
    install_text("${destination}/${package}.txt" notice)
  endforeach()
  file(INSTALL /usr/share/common-licenses DESTINATION "${CMAKE_INSTALL_PREFIX}/${destination}")
  output_of(rows dpkg-query --show [[--showformat=${Package}\t${source:Package}=${source:Version}\n]] ${ARGN})
  set(rows "Debian package\tits source, for apt-get source\n${rows}")
  install_text("${destination}/${list_name}" rows)
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()

# Static libraries, headers with code in them, and what the report's page bundles.
function(install_compiled_in_notices destination)
  install_notices("${destination}" compiled-in.tsv llvm-19-dev libcli11-dev nlohmann-json3-dev libxxhash-dev libfmt-dev
                  libgmp-dev node-dagre-layout node-graphlibrary node-lodash node-diff)
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()

# All but the C and C++ runtimes, which must be those that the system's MPI was built with.
function(install_libraries program destination notices)
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${program}" RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|gcc_s|stdc\\+\\+)\\.so")
  set(packages "")
  foreach(library IN LISTS libraries)
    file(INSTALL "${library}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${destination}" FOLLOW_SYMLINK_CHAIN)
    cmake_path(GET library FILENAME name)
    output_of(owner dpkg-query --search "*/lib/*-linux-*/${name}")
    string(REGEX MATCH "^[^:]+" package "${owner}")
    list(APPEND packages ${package})
  endforeach()
  list(REMOVE_DUPLICATES packages)
  install_notices("${notices}" libraries.tsv ${packages})
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()

# Run with -P: writes a function that gives the files. They are constants, so they cost nothing until read.
set(entries "")
foreach(file IN LISTS files)
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  cmake_path(IS_PREFIX folder "${file}" is_below)
  if(is_below)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY "${folder}" OUTPUT_VARIABLE name)
  else()
    cmake_path(GET file FILENAME name)
  endif()
  string(APPEND entries "    {\"${name}\", \"${bytes}\"sv},\n")
endforeach()
string(REGEX MATCH "(.*)::(.*)" unused "${function}")
file(WRITE "${output}" "#include \"support/embedded.hpp\"
using namespace std::string_view_literals;
namespace ${CMAKE_MATCH_1} {
EmbeddedFiles ${CMAKE_MATCH_2}() {
  static constexpr EmbeddedFile files[] = {
${entries}  };
  return files;
}
}
")

# Run with -P: writes the definitions of report/page_files.hpp. They are constants, so they cost nothing until read.
set(code "#include \"report/page_files.hpp\"\nusing namespace std::string_view_literals;\n")
foreach(name IN ITEMS frame style script licences)
  file(READ "${${name}}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND code "constinit const std::string_view hanrei::report::page_${name} = \"${bytes}\"sv;\n")
endforeach()
file(WRITE "${output}" "${code}")

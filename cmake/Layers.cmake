# In a unity build, each folder of a target is one translation unit. The sanitizers and clang-tidy spend most of their
# time on the standard headers, and so read those once a folder.
function(hanrei_group_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    # Clang's analyser looks into included sources only from a file with this in its name.
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "UnifiedSource_${group}")
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP UNITY_BUILD_CODE_BEFORE_INCLUDE
                                             "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

# Declares the library for one folder of src/.
#
# No target has src/ on its include path. Each sees a private folder holding a link to its own sources, and the same
# folders of the layers it USES, so including a header from any other layer does not compile.
function(hanrei_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES")
  cmake_path(GET folder FILENAME name)
  set(window "${PROJECT_BINARY_DIR}/layers/${name}")
  cmake_path(APPEND window "${folder}" OUTPUT_VARIABLE link)
  cmake_path(GET link PARENT_PATH link_parent)
  file(MAKE_DIRECTORY "${link_parent}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/src/${folder}" "${link}" SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM layer_USES PREPEND hanrei_)
  add_library(hanrei_${name} STATIC ${sources})
  hanrei_group_by_folder(hanrei_${name})
  if(name STREQUAL support)
    target_precompile_headers(hanrei_support PRIVATE <support/common_headers.hpp>)
  else()
    target_precompile_headers(hanrei_${name} REUSE_FROM hanrei_support)
  endif()
  target_include_directories(hanrei_${name} PUBLIC "${window}")
  target_link_libraries(hanrei_${name} PUBLIC ${layer_USES} fmt::fmt PRIVATE ${layer_LIBRARIES})
endfunction()

# Defines `EmbeddedFiles function()` in a target (support/embedded.hpp), with the files that match in a folder of src/.
function(hanrei_embed target function)
  cmake_parse_arguments(PARSE_ARGV 2 embed "" FOLDER "PATTERNS;GENERATED")
  set(folder "${PROJECT_SOURCE_DIR}/src/${embed_FOLDER}")
  list(TRANSFORM embed_PATTERNS PREPEND "${folder}/")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${embed_PATTERNS})
  list(APPEND files ${embed_GENERATED})
  string(MAKE_C_IDENTIFIER "${function}" name)
  set(output "${PROJECT_BINARY_DIR}/embedded/${name}.cpp")
  set(script "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-Dfiles=${files}" "-Dfolder=${folder}" "-Dfunction=${function}" "-Doutput=${output}"
            -P "${script}"
    DEPENDS ${files} "${script}"
    COMMENT "Embedding ${embed_FOLDER}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
  set_source_files_properties("${output}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

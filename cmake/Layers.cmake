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
  target_include_directories(hanrei_${name} PUBLIC "${window}")
  target_link_libraries(hanrei_${name} PUBLIC ${layer_USES} fmt::fmt PRIVATE ${layer_LIBRARIES})
endfunction()

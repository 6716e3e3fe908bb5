find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# One program for each folder. RapidCheck's seed is fixed here; set RC_PARAMS=seed=N and run the program to vary it.
function(hanrei_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 tests "" "LABEL" "LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_executable(${name}_tests ${sources})
  hanrei_group_by_folder(${name}_tests)
  if(harness IN_LIST tests_LIBRARIES)
    target_precompile_headers(${name}_tests REUSE_FROM harness)
  endif()
  target_include_directories(${name}_tests PRIVATE .)
  target_link_libraries(${name}_tests PRIVATE GTest::gmock_main rapidcheck ${tests_LIBRARIES})
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 LABELS "${name}-${tests_LABEL}")
endfunction()

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(harness STATIC ${harness_sources})
hanrei_group_by_folder(harness)
target_precompile_headers(harness PRIVATE <support/common_headers.hpp> <gmock/gmock.h>)
target_include_directories(harness PUBLIC .)
target_link_libraries(harness PUBLIC hanrei_cli nlohmann_json::nlohmann_json GTest::gmock PRIVATE PkgConfig::zip)
target_compile_definitions(harness PUBLIC HANREI_PROGRAM="$<TARGET_FILE:hanrei>" HANREI_SOURCE="${PROJECT_SOURCE_DIR}")

hanrei_tests(support LIBRARIES harness)
hanrei_tests(engine LIBRARIES hanrei_engine LABEL threads)
hanrei_tests(guarded LIBRARIES hanrei_guarded LABEL threads)
hanrei_tests(tables LIBRARIES harness)
hanrei_tests(conflicts LIBRARIES harness)
hanrei_tests(promela LIBRARIES harness)
hanrei_tests(csp LIBRARIES harness)
hanrei_tests(eventb LIBRARIES harness)
hanrei_tests(vdm_run LIBRARIES harness)
hanrei_tests(java LIBRARIES harness)
add_dependencies(java_tests hanrei)
hanrei_tests(conformance LIBRARIES harness)
hanrei_tests(junit LIBRARIES harness LABEL unsanitized)
hanrei_tests(extraction LIBRARIES harness)
hanrei_tests(vdm LIBRARIES harness)
hanrei_tests(vdm_java LIBRARIES harness LABEL unsanitized)
hanrei_tests(contracts LIBRARIES harness)
hanrei_tests(methods LIBRARIES harness)
hanrei_tests(cli LIBRARIES harness)
add_dependencies(cli_tests hanrei)
# These run other programs, or cap memory, which a sanitizer's own mappings would upset.
hanrei_tests(system LIBRARIES harness LABEL unsanitized)
add_dependencies(system_tests hanrei)

# The fuzzers' targets are tested in every build. Only the preset `fuzz` links them to libFuzzer.
hanrei_tests(fuzz LIBRARIES harness)
target_sources(system_tests PRIVATE fuzz/bundle.cpp)
file(GLOB fuzz_entry_sources CONFIGURE_DEPENDS fuzz/entry/*.cpp)
add_library(fuzz_entry OBJECT ${fuzz_entry_sources})
hanrei_group_by_folder(fuzz_entry)
target_include_directories(fuzz_entry PUBLIC .)
target_link_libraries(fuzz_entry PUBLIC hanrei_support)
if(HANREI_FUZZ)
  add_executable(fuzzer fuzz/bundle.cpp fuzz/class_files.cpp fuzz/targets.cpp harness/workbook.cpp)
  hanrei_group_by_folder(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_entry hanrei_tables hanrei_promela hanrei_csp hanrei_vdm hanrei_eventb
                                       hanrei_java hanrei_report PkgConfig::zip -fsanitize=fuzzer)
  # The mutator's own branches are no progress.
  target_compile_options(fuzz_entry PRIVATE -fno-sanitize=all)
endif()

# The engine's include path must reach the support layer, and must not reach the guarded one.
foreach(header IN ITEMS support/text guarded/arithmetic)
  add_test(NAME "Layers.EngineIncludes.${header}" COMMAND_EXPAND_LISTS
           COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only -x c++ -include "${header}.hpp" /dev/null
                   "-I$<JOIN:$<TARGET_PROPERTY:hanrei_engine,INCLUDE_DIRECTORIES>,;-I>")
endforeach()
set_tests_properties(Layers.EngineIncludes.guarded/arithmetic PROPERTIES PASS_REGULAR_EXPRESSION "No such file|not found")

# The report in Chromium. The page is the same in every build, so one is enough.
add_executable(report_specimens browser/specimens.cpp)
set_target_properties(report_specimens PROPERTIES UNITY_BUILD OFF)
target_link_libraries(report_specimens PRIVATE hanrei_report)
if(CMAKE_BUILD_TYPE STREQUAL Release)
  find_program(CHROMIUM chromium REQUIRED)
  add_test(NAME Browser WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
           COMMAND "${CMAKE_COMMAND}" -E env "HANREI_CHROMIUM=${CHROMIUM}" "HANREI_PROGRAM=$<TARGET_FILE:hanrei>"
                   "HANREI_SPECIMENS=$<TARGET_FILE:report_specimens>" "HANREI_OUTPUT=${CMAKE_CURRENT_BINARY_DIR}/browser"
                   node_modules/.bin/playwright test --config tests/browser)
endif()

# Every command that the manual shows, and the program as users install it.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  file(GLOB pages CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/*.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
  foreach(page IN LISTS pages)
    add_test(NAME "Manual.${page}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
             COMMAND Python3::Interpreter tests/manual/run_page.py $<TARGET_FILE:hanrei> "${page}")
  endforeach()
  add_test(NAME Manual.Whole COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/manual/test_manual.py")
  set_tests_properties(Manual.Whole PROPERTIES ENVIRONMENT "HANREI_PROGRAM=$<TARGET_FILE:hanrei>")
  add_test(NAME Install COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/install/test_install.py")
  set_tests_properties(Install PROPERTIES ENVIRONMENT "HANREI_BUILD=${PROJECT_BINARY_DIR}")
endif()

cmake_minimum_required(VERSION 3.25)
project(hanrei VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE)
  # Without these it does not cache what uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros "${CCACHE}")
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
endif()

# Designated initialisers leave members out on purpose. g++ 12 reports faults inside std::string that are not there.
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-stringop-overflow;-Wno-array-bounds>")
# Relocating LLVM's tables in a position-independent program would slow every start.
add_link_options(-no-pie -Wl,--gc-sections)
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Java.cmake)
include(cmake/Layers.cmake)
include(cmake/Page.cmake)

hanrei_layer(support LIBRARIES ICU::uc PkgConfig::zip)
hanrei_layer(engine USES support LIBRARIES Threads::Threads)
hanrei_layer(guarded USES engine LIBRARIES llvm_jit)
hanrei_layer(notations/tables USES guarded LIBRARIES PkgConfig::cmark pugixml::pugixml ${CSV_LIBRARY})
hanrei_layer(notations/promela USES guarded)
hanrei_layer(values USES support)
hanrei_layer(notations/csp USES engine values)
hanrei_embed(hanrei_csp hanrei::csp::library_files FOLDER notations/csp/library PATTERNS *.csp)
hanrei_layer(notations/java USES engine)
hanrei_embed_java(hanrei_java)
hanrei_layer(methods USES engine)
hanrei_layer(report USES methods LIBRARIES nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::xlsxwriter ${CSV_LIBRARY})
hanrei_embed_page(hanrei_report)
hanrei_layer(cli USES tables promela csp report LIBRARIES CLI11::CLI11 PkgConfig::edit)
target_compile_definitions(hanrei_cli PRIVATE HANREI_VERSION="${PROJECT_VERSION}")

add_executable(hanrei src/cli/main.cpp)
target_link_libraries(hanrei PRIVATE hanrei_cli)
set_target_properties(hanrei PROPERTIES UNITY_BUILD OFF)

option(HANREI_TESTS "Build the tests" OFF)
if(HANREI_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

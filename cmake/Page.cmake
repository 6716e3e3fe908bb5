# Bundles the code of the HTML report, with Debian's copies of dagre and jsdiff, into constants of a target.
function(hanrei_embed_page target)
  find_program(ESBUILD esbuild REQUIRED)
  find_path(NODE_MODULES dagre/package.json PATHS /usr/share/nodejs REQUIRED)
  set(page "${PROJECT_SOURCE_DIR}/src/report/page")
  set(bundle "${PROJECT_BINARY_DIR}/page")
  set(embed "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
  file(GLOB sources CONFIGURE_DEPENDS "${page}/*")
  add_custom_command(
    OUTPUT "${bundle}/page_files.cpp"
    COMMAND "${CMAKE_COMMAND}" -E env "NODE_PATH=${NODE_MODULES}" "${ESBUILD}" "${page}/main.ts" "${page}/main.css"
            --bundle --minify --target=es2022 --log-level=warning "--outdir=${bundle}"
    COMMAND "${CMAKE_COMMAND}" "-Dframe=${page}/frame.html" "-Dstyle=${bundle}/main.css" "-Dscript=${bundle}/main.js"
            "-Dlicences=${page}/licences.txt" "-Doutput=${bundle}/page_files.cpp" -P "${embed}"
    DEPENDS ${sources} "${embed}"
    COMMENT "Bundling the report's page"
    VERBATIM)
  target_sources(${target} PRIVATE "${bundle}/page_files.cpp")
  set_source_files_properties("${bundle}/page_files.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Bundles the code of the HTML report, with Debian's copies of dagre and jsdiff, into a target.
function(hanrei_embed_page target)
  find_program(ESBUILD esbuild REQUIRED)
  find_path(NODE_MODULES dagre/package.json PATHS /usr/share/nodejs REQUIRED)
  set(page "${PROJECT_SOURCE_DIR}/src/report/page")
  set(bundle "${PROJECT_BINARY_DIR}/page")
  file(GLOB sources CONFIGURE_DEPENDS "${page}/*")
  add_custom_command(
    OUTPUT "${bundle}/main.js" "${bundle}/main.css"
    COMMAND "${CMAKE_COMMAND}" -E env "NODE_PATH=${NODE_MODULES}" "${ESBUILD}" "${page}/main.ts" "${page}/main.css"
            --bundle --minify --target=es2022 --log-level=warning "--outdir=${bundle}"
    DEPENDS ${sources}
    COMMENT "Bundling the report's page"
    VERBATIM)
  hanrei_embed(${target} hanrei::report::page_files FOLDER report/page PATTERNS frame.html licences.txt
               GENERATED "${bundle}/main.js" "${bundle}/main.css")
endfunction()

# The package's two WebAssembly modules. The script `build` beside this file drives the whole build.

find_program(SINEW_NODE node REQUIRED)
if(NOT TARGET sinew_take)
  add_subdirectory(${PROJECT_SOURCE_DIR}/apps/take take)
endif()

# Browsers download all of it, so only the kernels are built for speed, not size. An engine without SIMD cannot load the
# module at all, so nothing refers to the scalar kernels, and the linker drops them.
# After -Oz, emcc leaves inlining off; and the kernels are vectorised already.
target_compile_options(sinew_wasm PRIVATE -O2 -finline-functions -fno-lto -fno-vectorize -fno-slp-vectorize)
foreach(table sn_pose sn_deformers)
  target_compile_definitions(sinew PRIVATE ${table}_scalar=${table}_wasm)
endforeach()
set_target_properties(sinew_base sinew_scalar sinew_wasm sinew sinew_io sinew_gl sinew_take
  PROPERTIES POSITION_INDEPENDENT_CODE OFF)

file(GLOB inputs CONFIGURE_DEPENDS src/*.ts src/wasm/*.ts src/studio/*.ts tools/generate.js tools/headers.js
  ${PROJECT_SOURCE_DIR}/include/sinew/*.h ${PROJECT_SOURCE_DIR}/apps/take/take.h)
add_custom_command(OUTPUT layouts.c core.exports studio.exports ${CMAKE_CURRENT_SOURCE_DIR}/src/generated/types.ts
  COMMAND ${SINEW_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/tools/generate.js ${CMAKE_CURRENT_BINARY_DIR}
    ${CMAKE_C_COMPILER} -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/apps
  DEPENDS ${inputs}
  COMMENT "Generating the TypeScript side of the C API")
add_library(sinew_web_layouts OBJECT layouts.c)
target_include_directories(sinew_web_layouts PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/apps)

set_source_files_properties(libc.c PROPERTIES COMPILE_OPTIONS -mbulk-memory)

function(sinew_add_web_module name)
  cmake_parse_arguments(module "" "" "SOURCES;LIBRARIES;OPTIONS" ${ARGN})
  add_executable(sinew_web_${name} libc.c ${module_SOURCES} $<TARGET_OBJECTS:sinew_web_layouts>)
  set_target_properties(sinew_web_${name} PROPERTIES OUTPUT_NAME ${name}
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} LINK_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/${name}.exports)
  target_link_libraries(sinew_web_${name} PRIVATE ${module_LIBRARIES})
  target_link_options(sinew_web_${name} PRIVATE --no-entry -msimd128
    -sMALLOC=emmalloc -sFILESYSTEM=0 -sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH
    -sEXPORTED_FUNCTIONS=@${CMAKE_CURRENT_BINARY_DIR}/${name}.exports ${module_OPTIONS})
endfunction()

# The linker's own output, which src/wasm/bare.ts starts. Emscripten's glue and later passes would add 7 KB gzipped.
sinew_add_web_module(core SOURCES conversions.c LIBRARIES sinew_io OPTIONS --oformat=bare -Wno-experimental)
set_target_properties(sinew_web_core PROPERTIES SUFFIX .wasm)

# WebGL needs the glue. The package hands it the module's bytes, so the same glue runs in pages, workers and Node.
sinew_add_web_module(studio LIBRARIES sinew_io sinew_gl sinew_take
  OPTIONS -sMODULARIZE -sEXPORT_ES6 -sUSE_ES6_IMPORT_META=0 -sENVIRONMENT=web -sINCOMING_MODULE_JS_API=wasmBinary
    -sDYNAMIC_EXECUTION=0 -sEXPORTED_RUNTIME_METHODS=addFunction,GL -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2)

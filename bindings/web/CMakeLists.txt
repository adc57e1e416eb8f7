# The package's five WebAssembly modules. The script `build` beside this file drives the whole build.

find_program(SINEW_NODE node REQUIRED)
find_program(SINEW_WASM_OPT wasm-opt REQUIRED)
find_program(SINEW_WASM_DIS wasm-dis REQUIRED)
if(NOT TARGET sinew_take)
  add_subdirectory(${PROJECT_SOURCE_DIR}/apps/take take)
endif()

# Browsers download all of it, so only the kernels are built for speed, not size. An engine without SIMD cannot load the
# module at all, so nothing refers to the scalar kernels, and the linker drops them.
# After -Oz, emcc leaves inlining off; and the kernels are vectorised already.
# -Os would save about 2 KB, and make an update two fifths slower or worse.
set(for_speed -O2 -finline-functions -fno-lto -fno-vectorize -fno-slp-vectorize)
target_compile_options(sinew_wasm PRIVATE ${for_speed})
foreach(table sn_pose sn_deformers)
  target_compile_definitions(sinew PRIVATE ${table}_scalar=${table}_wasm)
endforeach()
set_target_properties(sinew_base sinew_scalar sinew_wasm sinew sinew_io sinew_motion sinew_gl sinew_take
  PROPERTIES POSITION_INDEPENDENT_CODE OFF)

file(GLOB inputs CONFIGURE_DEPENDS src/*.ts src/wasm/*.ts src/poses/*.ts src/cooked/*.ts src/tools/*.ts src/studio/*.ts
  tools/generate.js tools/headers.js
  ${PROJECT_SOURCE_DIR}/include/sinew/*.h ${PROJECT_SOURCE_DIR}/apps/take/*.h)
add_custom_command(OUTPUT ${CMAKE_CURRENT_SOURCE_DIR}/src/generated/types.ts
  BYPRODUCTS layouts.c core.exports cooked.exports full.exports tools.exports studio.exports names.json
  COMMAND ${SINEW_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/tools/generate.js ${CMAKE_CURRENT_BINARY_DIR}
    ${CMAKE_C_COMPILER} -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/apps
  DEPENDS ${inputs}
  COMMENT "Generating the TypeScript side of the C API")
add_library(sinew_web_layouts OBJECT layouts.c src/generated/types.ts)
target_include_directories(sinew_web_layouts PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/apps)

# Every engine with SIMD has these too. Link-time optimisation gives one file's features to all.
set_source_files_properties(libc.c PROPERTIES COMPILE_OPTIONS "-mbulk-memory;-mnontrapping-fptoint;-msign-ext")
set_source_files_properties(handover.c PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)

# The linker takes nothing from the libraries that it has been given already, so these keep whole features out of the core.
file(GLOB absent CONFIGURE_DEPENDS absent/*.c)
add_library(sinew_web_absent OBJECT ${absent})
add_library(sinew_web_kernels OBJECT ${PROJECT_SOURCE_DIR}/src/pose/kernels_wide.c)
foreach(target sinew_web_absent sinew_web_kernels)
  sinew_configure(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_include_directories(${target} PRIVATE absent ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
endforeach()
target_compile_definitions(sinew_web_kernels PRIVATE SN_WIDE_WASM)
target_compile_options(sinew_web_kernels PRIVATE ${for_speed})

# The linker's own output, which src/wasm/bare.ts starts. Emscripten's glue and later passes would add 7 KB gzipped.
set(bare --oformat=bare -Wno-experimental)

foreach(name pack unpack)
  set(target sinew_web_${name})
  add_executable(${target} packing/${name}.c)
  sinew_configure(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .wasm POSITION_INDEPENDENT_CODE OFF
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${target} PRIVATE ${for_speed} -fno-unroll-loops -mbulk-memory -msign-ext)
  target_link_options(${target} PRIVATE ${bare} --no-entry -sEXPORTED_FUNCTIONS=[] -sTOTAL_STACK=64KB -sINITIAL_MEMORY=8MB
    LINKER:--strip-all)
endforeach()

set(optimise ${SINEW_WASM_OPT} --low-memory-unused --zero-filled-memory
  --enable-simd --enable-bulk-memory --enable-sign-ext --enable-nontrapping-float-to-int --enable-mutable-globals)

# Links NAME.wasm, and shrinks it into small/NAME.wasm. Its exports are the functions that the TypeScript calls.
function(sinew_add_web_module name suffix)
  cmake_parse_arguments(module "" "" "SOURCES;LIBRARIES;OPTIONS;PASSES" ${ARGN})
  set(target sinew_web_${name})
  add_executable(${target} libc.c ${module_SOURCES} $<TARGET_OBJECTS:sinew_web_layouts>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX ${suffix}
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} LINK_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/${name}.exports)
  target_link_libraries(${target} PRIVATE ${module_LIBRARIES})
  target_link_options(${target} PRIVATE --no-entry -msimd128
    -sMALLOC=emmalloc -sFILESYSTEM=0 -sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH -sTOTAL_STACK=1MB
    -sEXPORTED_FUNCTIONS=@${CMAKE_CURRENT_BINARY_DIR}/${name}.exports ${module_OPTIONS})
  # Huge functions compress badly, so only the small ones among those with one caller are inlined.
  add_custom_command(OUTPUT small/${name}.wasm
    COMMAND ${optimise} --strip-debug --strip-producers --one-caller-inline-max-function-size=100 -Oz ${module_PASSES}
      ${name}.wasm -o ${name}.shrunk.wasm
    COMMAND ${SINEW_WASM_DIS} ${name}.shrunk.wasm -o ${name}.wat
    COMMAND ${SINEW_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/tools/arrange.js names.json ${name}.wat
    COMMAND ${optimise} --optimize-level=2 --shrink-level=2 --generate-stack-ir --optimize-stack-ir
      ${name}.wat -o ${name}.arranged.wasm
    COMMAND ${SINEW_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/tools/pack.js pack.wasm unpack.wasm ${name}.arranged.wasm
      small/${name}.wasm
    DEPENDS ${target} sinew_web_pack sinew_web_unpack tools/arrange.js tools/pack.js src/wasm/unpack.js
      ${CMAKE_CURRENT_BINARY_DIR}/names.json)
  target_sources(sinew_web PRIVATE small/${name}.wasm)
endfunction()

add_custom_target(sinew_web)

sinew_add_web_module(core .wasm SOURCES conversions.c maths.c handover.c
  LIBRARIES sinew_web_absent sinew_web_kernels sinew_io OPTIONS ${bare}
  PASSES --traps-never-happen --flatten --rereloop -Oz -Oz)
sinew_add_web_module(cooked .wasm SOURCES conversions.c maths.c LIBRARIES sinew OPTIONS ${bare})
sinew_add_web_module(full .wasm SOURCES conversions.c maths.c handover.c mirroring.c LIBRARIES sinew_io sinew_motion
  OPTIONS ${bare})
sinew_add_web_module(tools .wasm SOURCES conversions.c mirroring.c LIBRARIES sinew_io sinew_motion OPTIONS ${bare})

# WebGL needs the glue. The package hands it the module's bytes, so the same glue runs in pages, workers and Node. It is
# CommonJS, because as an ES module it would name a URL for those bytes, which users' bundlers then fail to find.
sinew_add_web_module(studio .js SOURCES handover.c mirroring.c LIBRARIES sinew_io sinew_motion sinew_gl sinew_take
  OPTIONS -sMODULARIZE -sENVIRONMENT=web -sINCOMING_MODULE_JS_API=wasmBinary -sDYNAMIC_EXECUTION=0
    -sEXPORTED_RUNTIME_METHODS=addFunction,GL,HEAPU8,HEAP32,HEAPU32,HEAPF32,HEAPF64
    -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2)

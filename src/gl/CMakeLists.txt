# The renderer. It links no OpenGL library: the host hands it the functions.

if(NOT EMSCRIPTEN)
  find_path(GLES3_INCLUDE_DIR GLES3/gl3.h)
endif()
find_path(STB_INCLUDE_DIR stb_image.h PATHS /usr/include PATH_SUFFIXES stb CMAKE_FIND_ROOT_PATH_BOTH)
if(NOT (GLES3_INCLUDE_DIR OR EMSCRIPTEN) OR NOT STB_INCLUDE_DIR)
  message(STATUS "GLES3/gl3.h (libgles-dev) or stb_image.h (libstb-dev) was not found: sinew_gl is left out")
  return()
endif()

# Each shader becomes a string: glsl/model.vert is sn_glsl_model_vert.
file(GLOB shaders CONFIGURE_DEPENDS glsl/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
set(strings "#include \"gl/glsl.h\"\n")
foreach(shader ${shaders})
  get_filename_component(name ${shader} NAME)
  string(MAKE_C_IDENTIFIER ${name} name)
  file(READ ${shader} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  string(APPEND strings "const char sn_glsl_${name}[] = {${bytes}0};\n")
endforeach()
file(CONFIGURE OUTPUT glsl.c CONTENT "${strings}")

sinew_glob(sources .)
sinew_add_library(sinew_gl ${sources} ${CMAKE_CURRENT_BINARY_DIR}/glsl.c)
target_link_libraries(sinew_gl PUBLIC sinew)
target_include_directories(sinew_gl SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${GLES3_INCLUDE_DIR})

find_path(WEBP_INCLUDE_DIR webp/decode.h)
find_library(WEBP_LIBRARY webp)
if(WEBP_INCLUDE_DIR AND WEBP_LIBRARY)
  target_compile_definitions(sinew_gl PRIVATE SN_HAVE_WEBP)
  target_include_directories(sinew_gl SYSTEM PRIVATE ${WEBP_INCLUDE_DIR})
  target_link_libraries(sinew_gl PRIVATE ${WEBP_LIBRARY})
else()
  message(STATUS "libwebp was not found: sinew_gl leaves WebP textures to the host's decoder")
endif()

if(NOT MSVC)
  # stb's code is compiled into this file, and the optimiser's warnings do not know that it is a system header.
  set_source_files_properties(decode.c PROPERTIES
    COMPILE_OPTIONS "-Wno-unused-function;$<$<C_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>")
endif()

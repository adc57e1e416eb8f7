# Binary FBX compresses its arrays. The decoder is a header, so the build machine's copy serves a cross build too.
find_path(STB_INCLUDE_DIR stb_image.h PATHS /usr/include PATH_SUFFIXES stb CMAKE_FIND_ROOT_PATH_BOTH)
if(STB_INCLUDE_DIR)
  target_compile_definitions(sinew_io PRIVATE SN_HAVE_STB)
  target_include_directories(sinew_io SYSTEM PRIVATE ${STB_INCLUDE_DIR})
else()
  message(STATUS "stb_image.h (libstb-dev) was not found: FBX files with compressed arrays will be refused")
endif()

# With stb, `convert` and `bake` turn images that glTF cannot hold into PNG.

find_path(STB_INCLUDE_DIR stb_image.h PATHS /usr/include PATH_SUFFIXES stb CMAKE_FIND_ROOT_PATH_BOTH)
if(STB_INCLUDE_DIR)
  set_property(SOURCE convert_images.c APPEND PROPERTY COMPILE_DEFINITIONS CLI_HAVE_STB)
  target_include_directories(sinew_cli SYSTEM PRIVATE ${STB_INCLUDE_DIR})
endif()

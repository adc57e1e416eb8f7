# The examples that open a window.

find_package(glfw3 QUIET)
find_library(GLES_LIBRARY GLESv2)
if(NOT TARGET sinew_gl OR NOT TARGET glfw OR NOT GLES_LIBRARY)
  message(STATUS "sinew_gl, GLFW (libglfw3-dev) or libGLESv2 (libgles-dev) is missing: the GL examples are left out")
  return()
endif()

foreach(name embed_glfw own_shader)
  add_executable(example_${name} ${name}.c)
  sinew_configure(example_${name})
  target_link_libraries(example_${name} PRIVATE sinew_gl sinew_io glfw)
endforeach()
target_link_libraries(example_own_shader PRIVATE ${GLES_LIBRARY})

# `sinew render`, and the stage that it shares with the viewer.

function(sinew_add_render_library name)
  add_library(${name} STATIC ${ARGN})
  sinew_configure(${name})
  target_include_directories(${name} PUBLIC ..)
  target_link_libraries(${name} PUBLIC sinew_gl)
endfunction()

macro(sinew_leave_out_render reason)
  message(STATUS "`sinew render` is left out: ${reason}")
  set_property(GLOBAL PROPERTY SINEW_render_MISSING "${reason}")
  return()
endmacro()

if(NOT TARGET sinew_gl)
  sinew_leave_out_render("it needs sinew_gl (libgles-dev and libstb-dev, with SINEW_BUILD_GL on)")
endif()
sinew_add_render_library(sinew_stage performer.c stage.c terrain.c)
target_link_libraries(sinew_stage PUBLIC sinew_take sinew_script)

find_path(EGL_INCLUDE_DIR EGL/egl.h)
find_library(EGL_LIBRARY EGL)
if(NOT EGL_INCLUDE_DIR OR NOT EGL_LIBRARY)
  sinew_leave_out_render("it needs EGL (libegl-dev)")
endif()
sinew_add_render_library(sinew_headless headless.c)
target_include_directories(sinew_headless SYSTEM PRIVATE ${EGL_INCLUDE_DIR})
target_link_libraries(sinew_headless PRIVATE ${EGL_LIBRARY})

find_path(GIF_INCLUDE_DIR gif_lib.h)
find_library(GIF_LIBRARY gif)
if(NOT GIF_INCLUDE_DIR OR NOT GIF_LIBRARY)
  sinew_leave_out_render("it needs giflib (libgif-dev)")
endif()
sinew_add_render_library(sinew_render_command
  command.c gif.c job.c lineup.c output_gif.c output_png.c palette.c shoot.c)
target_include_directories(sinew_render_command SYSTEM PUBLIC ${GIF_INCLUDE_DIR} ${STB_INCLUDE_DIR})
target_link_libraries(sinew_render_command
  PUBLIC sinew_cli_support sinew_stage sinew_headless ${GIF_LIBRARY})

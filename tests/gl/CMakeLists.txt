if(NOT TARGET sinew_headless)
  return()
endif()

foreach(name feedback host images materials shaders)
  sinew_add_test(gl_${name} SOURCES ${name}.c fixture.c LIBRARIES sinew_headless sinew_base)
  # Mesa would otherwise give its newest versions, which accept more than the oldest that the renderer supports.
  set_property(TEST gl_${name} APPEND PROPERTY ENVIRONMENT
    MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330 MESA_GLES_VERSION_OVERRIDE=3.0)
endforeach()
if(WEBP_INCLUDE_DIR AND WEBP_LIBRARY)
  target_compile_definitions(test_gl_images PRIVATE HAVE_WEBP)
endif()


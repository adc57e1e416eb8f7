if(NOT TARGET sinew_headless)
  return()
endif()

foreach(name feedback host images materials shaders)
  sinew_add_test(gl_${name} SOURCES ${name}.c fixture.c LIBRARIES sinew_headless sinew_base)
  # Mesa would otherwise give its newest versions, which accept more than the oldest that the renderer supports.
  set_property(TEST gl_${name} APPEND PROPERTY ENVIRONMENT
    MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330 MESA_GLES_VERSION_OVERRIDE=3.0)
endforeach()
add_test(NAME gl_host_compatibility COMMAND test_gl_host)
set_tests_properties(gl_host_compatibility PROPERTIES SKIP_RETURN_CODE 77
  ENVIRONMENT "MESA_GL_VERSION_OVERRIDE=3.3COMPAT;EXPECT_COMPATIBILITY=1")
if(WEBP_INCLUDE_DIR AND WEBP_LIBRARY)
  target_compile_definitions(test_gl_images PRIVATE HAVE_WEBP)
endif()

if(TARGET sinew_render_command)
  sinew_add_test(render SOURCES render.c LIBRARIES sinew_render_command)
endif()

if(TARGET example_embed_glfw)
  include(../support/ScriptTests.cmake)
  set(character ${PROJECT_SOURCE_DIR}/examples/character.glb)
  sinew_add_script_test(example_embed_glfw python3 window.py embed_glfw.ppm
    $<TARGET_FILE:example_embed_glfw> ${character} Run)
  sinew_add_script_test(example_own_shader python3 window.py own_shader.ppm
    $<TARGET_FILE:example_own_shader> ${character} Wave Talk)
  set_tests_properties(example_embed_glfw example_own_shader PROPERTIES LABELS external)
  add_dependencies(tests example_embed_glfw example_own_shader)
endif()

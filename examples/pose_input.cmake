# The examples of poses as input. They film themselves where there is a renderer, and run without one.

add_executable(example_ragdoll ragdoll.c verlet.c)
add_executable(example_tracked_face tracked_face.c)
foreach(example example_ragdoll example_tracked_face)
  sinew_configure(${example})
  target_link_libraries(${example} PRIVATE sinew_io)
  if(TARGET sinew_render_command)
    target_sources(${example} PRIVATE film.c)
    target_compile_definitions(${example} PRIVATE FILM)
    target_link_libraries(${example} PRIVATE sinew_render_command)
  endif()
endforeach()

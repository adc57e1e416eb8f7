# The patrol example. It draws its picture where there is a renderer, and runs without one.

add_executable(example_patrol patrol.c)
sinew_configure(example_patrol)
target_link_libraries(example_patrol PRIVATE sinew_io)
if(TARGET sinew_headless)
  target_sources(example_patrol PRIVATE patrol_picture.c)
  target_compile_definitions(example_patrol PRIVATE PATROL_PICTURE)
  target_include_directories(example_patrol SYSTEM PRIVATE ${STB_INCLUDE_DIR})
  target_link_libraries(example_patrol PRIVATE sinew_headless)
endif()

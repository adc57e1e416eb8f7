# `sinew demo` finds its files from where the program is: in a link beside it, or where they were installed.

if(NOT TARGET sinew_render_command)
  set_property(SOURCE demo.c PROPERTY HEADER_FILE_ONLY ON)
  set_property(SOURCE main.c APPEND PROPERTY COMPILE_DEFINITIONS "CLI_DEMO_MISSING=\"it needs the render command\"")
  return()
endif()

include(GNUInstallDirs)
set(demo_folder ${CMAKE_INSTALL_DATADIR}/sinew/examples)
cmake_path(ABSOLUTE_PATH demo_folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE installed)
file(RELATIVE_PATH from_program ${CMAKE_INSTALL_FULL_BINDIR} ${installed})
set_property(SOURCE demo.c APPEND PROPERTY COMPILE_DEFINITIONS
  DEMOS_INSTALLED="${installed}" DEMOS_FROM_PROGRAM="${from_program}")
target_compile_definitions(sinew_cli PRIVATE _XOPEN_SOURCE=700)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/sinew-examples SYMBOLIC RESULT ignored)

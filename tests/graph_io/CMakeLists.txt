foreach(name editor_graphs enum_names graph_file graph_problems mask_file)
  sinew_add_test(${name} SOURCES ${name}.c LIBRARIES sinew_io)
endforeach()

if(UNIX AND NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  sinew_add_test(graph_stack SOURCES graph_stack.c LIBRARIES sinew_io Threads::Threads LABELS external)
  target_compile_definitions(test_graph_stack PRIVATE _POSIX_C_SOURCE=200809L)
endif()

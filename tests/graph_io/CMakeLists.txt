foreach(name enum_names graph_file graph_problems mask_file)
  sinew_add_test(${name} SOURCES ${name}.c LIBRARIES sinew_io)
endforeach()

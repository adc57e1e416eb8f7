# The library that reads files.

sinew_glob(sources .)
sinew_add_library(sinew_io ${sources})
target_link_libraries(sinew_io PUBLIC sinew)

# The library that edits clips.

sinew_glob(sources .)
sinew_add_library(sinew_motion ${sources})
target_link_libraries(sinew_motion PUBLIC sinew)
if(BUILD_SHARED_LIBS)
  # The core hides its own copy of the cooked file's tables.
  target_sources(sinew_motion PRIVATE ../cooked/schema.c)
endif()

# The library that edits clips.

sinew_glob(sources .)
sinew_add_library(sinew_motion ${sources})
target_link_libraries(sinew_motion PUBLIC sinew)

# The take player.

sinew_glob(sources .)
add_library(sinew_take STATIC ${sources})
sinew_configure(sinew_take)
target_include_directories(sinew_take PUBLIC ..)
target_link_libraries(sinew_take PUBLIC sinew_io sinew_motion)

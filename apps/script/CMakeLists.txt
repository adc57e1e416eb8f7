add_library(sinew_script STATIC absent.c)
sinew_configure(sinew_script)
target_include_directories(sinew_script PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(sinew_script PUBLIC sinew)

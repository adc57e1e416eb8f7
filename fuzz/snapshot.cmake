include(${CMAKE_CURRENT_LIST_DIR}/api.cmake)

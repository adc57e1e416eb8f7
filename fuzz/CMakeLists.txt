# One libFuzzer program for each NAME_fuzzer.c here; NAME.cmake may add to its target. fuzz/run builds and runs them.

if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "SINEW_FUZZ needs clang: configure a fresh folder with CC=clang CXX=clang++")
endif()

# This folder comes first, so these reach every library.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
foreach(folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(DIRECTORY ${folder} APPEND PROPERTY COMPILE_OPTIONS ${sanitizers} -fsanitize=fuzzer-no-link)
  set_property(DIRECTORY ${folder} APPEND PROPERTY LINK_OPTIONS ${sanitizers})
endforeach()

# Gives the fuzzer `name` its seeds: the small files that these tests make when SINEW_FUZZ_SEEDS names a folder.
function(sinew_seed_from_tests name)
  set(seeds ${PROJECT_BINARY_DIR}/seeds/${name})
  add_custom_target(${name}_seeds COMMAND ${CMAKE_COMMAND} -E make_directory ${seeds})
  add_dependencies(${name}_fuzzer ${name}_seeds)
  if(NOT SINEW_TESTING)
    return()
  endif()
  foreach(test ${ARGN})
    add_custom_command(TARGET ${name}_seeds POST_BUILD
      COMMAND ${CMAKE_COMMAND} -E env SINEW_FUZZ_SEEDS=${seeds} $<TARGET_FILE:test_${test}> > ${seeds}.log 2>&1)
    add_dependencies(${name}_seeds test_${test})
  endforeach()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.c)
foreach(source ${sources})
  get_filename_component(target ${source} NAME_WE)
  string(REPLACE "_fuzzer" "" name ${target})
  add_executable(${target} ${source})
  sinew_configure(${target})
  target_compile_definitions(${target} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${target} PRIVATE sinew_io)
  include(${CMAKE_CURRENT_SOURCE_DIR}/${name}.cmake OPTIONAL)
endforeach()

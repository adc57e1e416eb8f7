# Seeds: every small model that the importer's tests make.

set(seeds ${PROJECT_BINARY_DIR}/seeds/gltf)
add_custom_target(gltf_seeds COMMAND ${CMAKE_COMMAND} -E make_directory ${seeds})
add_dependencies(gltf_fuzzer gltf_seeds)

if(SINEW_TESTING)
  foreach(topic accessors animations compressed limits materials meshes nodes)
    add_custom_command(TARGET gltf_seeds POST_BUILD
      COMMAND ${CMAKE_COMMAND} -E env SINEW_FUZZ_SEEDS=${seeds} $<TARGET_FILE:test_gltf_${topic}> > ${seeds}.log 2>&1)
    add_dependencies(gltf_seeds test_gltf_${topic})
  endforeach()
endif()

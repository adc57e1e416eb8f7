sinew_add_test(json SOURCES json.c LIBRARIES sinew_io LABELS platform)

foreach(topic animations compressed materials meshes nodes)
  sinew_add_test(gltf_${topic} SOURCES ${topic}.c maker.c LIBRARIES sinew_io)
endforeach()
foreach(topic accessors files limits locale)
  sinew_add_test(gltf_${topic} SOURCES ${topic}.c maker.c LIBRARIES sinew_io LABELS platform)
endforeach()
sinew_add_test(import_options SOURCES options.c maker.c LIBRARIES sinew_io)

# As in a program that leaves out the optional readers, which only a static library allows.
if(NOT BUILD_SHARED_LIBS)
  sinew_add_test(import_gltf_only SOURCES gltf_only.c ${PROJECT_SOURCE_DIR}/src/io/import/formats.c LIBRARIES sinew_io)
endif()

if(SINEW_BVH)
  sinew_add_test(bvh SOURCES bvh.c bvh_maker.c maker.c LIBRARIES sinew_io LABELS platform)
  sinew_add_test(bvh_limits SOURCES bvh_limits.c bvh_maker.c maker.c LIBRARIES sinew_io)
endif()

if(SINEW_MESHOPT AND MESHOPT_INCLUDE_DIR AND MESHOPT_LIBRARY)
  target_compile_definitions(test_gltf_compressed PRIVATE HAVE_MESHOPT)
  target_include_directories(test_gltf_compressed SYSTEM PRIVATE ${MESHOPT_INCLUDE_DIR})
  target_link_libraries(test_gltf_compressed PRIVATE ${MESHOPT_LIBRARY})
endif()

# A model's folder with a neighbour, for the tests of URIs. Four letters make a float: AAAA is 12.078431.
set(folder ${CMAKE_CURRENT_BINARY_DIR}/files)
foreach(name "骨 é/a b.bin" "骨 é/sub/é.bin" "骨 é/100%25.bin" "骨 é/50%.bin" "骨 é2/secret.bin")
  file(WRITE "${folder}/${name}" "AAAAAAAAAAAA")
endforeach()
file(WRITE "${folder}/骨 é/lfs.bin" "version https://git-lfs.github.com/spec/v1\n")
target_compile_definitions(test_gltf_files PRIVATE FILES_DIR="${folder}")

find_program(LOCALEDEF localedef)
if(LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE AND NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT de_DE/LC_NUMERIC
    COMMAND ${LOCALEDEF} --no-archive -f ISO-8859-1 -i de_DE ${CMAKE_CURRENT_BINARY_DIR}/de_DE)
  target_sources(test_gltf_locale PRIVATE de_DE/LC_NUMERIC)
  set_tests_properties(gltf_locale PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()

file(COPY ${PROJECT_SOURCE_DIR}/examples/character.graph.json DESTINATION ${PROJECT_BINARY_DIR}/seeds/graph)
target_link_libraries(graph_fuzzer PRIVATE sinew_motion)

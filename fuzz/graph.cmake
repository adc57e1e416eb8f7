file(COPY ${PROJECT_SOURCE_DIR}/examples/character.graph.json DESTINATION ${PROJECT_BINARY_DIR}/seeds/graph)

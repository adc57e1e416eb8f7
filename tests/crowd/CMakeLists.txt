sinew_add_test(crowd SOURCES crowd.c LABELS platform)

sinew_add_test(json SOURCES json.c LIBRARIES sinew_io)

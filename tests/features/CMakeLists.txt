sinew_glob(sources .)
sinew_add_test(features SOURCES ${sources})

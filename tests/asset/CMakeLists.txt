sinew_add_test(asset_names SOURCES names_test.c)

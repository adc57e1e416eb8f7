sinew_add_test(release_snapshots SOURCES snapshots.c scenes.c LIBRARIES sinew_io LABELS platform)

if(TARGET sinew_cli)
  sinew_add_test(take_player SOURCES player.c LIBRARIES sinew_take)
endif()

if(TARGET sinew_take)
  sinew_add_test(take_player SOURCES player.c LIBRARIES sinew_take)
endif()

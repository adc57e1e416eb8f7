if(TARGET sinew_take)
  sinew_add_test(take_player SOURCES player.c LIBRARIES sinew_take)
  sinew_add_test(recording SOURCES recording.c recorded.c ../support/random_character.c ../support/random_calls.c
    LIBRARIES sinew_take)
  sinew_add_test(recording_game SOURCES recording_game.c recorded.c ../support/random_character.c LIBRARIES sinew_take)
endif()

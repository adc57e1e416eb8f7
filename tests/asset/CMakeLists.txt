foreach(topic names masks)
  sinew_add_test(asset_${topic} SOURCES ${topic}_test.c)
endforeach()

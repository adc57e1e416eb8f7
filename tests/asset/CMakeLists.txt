foreach(topic binding masks names)
  sinew_add_test(asset_${topic} SOURCES ${topic}_test.c)
endforeach()

include(gl.cmake OPTIONAL)

# sinew's side of the benchmarks. bench/run builds and drives it.
if(TARGET sinew_io)
  sinew_glob(bench_sources program)
  add_executable(sinew_bench EXCLUDE_FROM_ALL ${bench_sources})
  sinew_configure(sinew_bench)
  target_link_libraries(sinew_bench PRIVATE sinew_io sinew_motion sinew)
endif()

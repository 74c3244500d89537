add_executable(vicinal-bench
  call.c data.c main.c measure.c names.c print.c sample.c save.c settings.c workload.c)
target_link_libraries(vicinal-bench PRIVATE vicinal m)
install(TARGETS vicinal-bench)

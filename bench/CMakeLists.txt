add_executable(vicinal-bench
  call.c data.c main.c measure.c print.c sample.c save.c settings.c workload.c)
target_link_libraries(vicinal-bench PRIVATE vicinal_cli_parts)
install(TARGETS vicinal-bench)

add_executable(vicinal-bench
  call.c chunk.c data.c main.c print.c save.c settings.c timing.c workload.c)
target_link_libraries(vicinal-bench PRIVATE vicinal_cli_parts)
install(TARGETS vicinal-bench)

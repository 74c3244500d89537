# Windows finds a library only beside its program.
if(NOT WIN32)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
foreach(example demo nearest_neighbours periodic_index run_by_name total_correlation)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE vicinal::vicinal m)
endforeach()

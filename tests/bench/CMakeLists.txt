if(NOT on_linux)
  return()
endif()

vicinal_add_run(bench
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/commands.py
          $<TARGET_FILE:vicinal-bench> ${PROJECT_SOURCE_DIR}/bench)

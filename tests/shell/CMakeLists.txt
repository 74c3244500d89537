if(on_linux AND NOT CMAKE_CROSSCOMPILING)
  vicinal_add_run(shell LABELS unsanitized
    COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/shells.py
            ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
endif()

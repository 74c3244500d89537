# For run_compilers.py.
if(on_linux)
  add_executable(test_capture capture.c)
  target_include_directories(test_capture PRIVATE ${PROJECT_SOURCE_DIR}/tests/devices)
  target_link_libraries(test_capture PRIVATE vicinal_objects test_layered)
endif()

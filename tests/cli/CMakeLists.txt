add_library(test_cli_reading STATIC reading.c)
target_link_libraries(test_cli_reading PUBLIC vicinal_cli_parts)

vicinal_add_test(cli_numbers numbers.c LIBRARIES vicinal_cli_parts test_support)
vicinal_add_test(cli_text text.c LIBRARIES test_cli_reading test_support)
vicinal_add_test(cli_npy npy.c LIBRARIES test_cli_reading test_support)
vicinal_add_test(cli_mutations mutations.c fuzz_target.c LIBRARIES test_cli_reading test_support)
if(WIN32) # Wine's tmpfile fails at times if two programs call it at once.
  set_tests_properties(cli_text cli_npy cli_mutations PROPERTIES RESOURCE_LOCK tmpfile)
endif()

# Each script runs the program as a user would.
function(add_script name)
  vicinal_add_run(cli_${name}
    COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py -v
    ENVIRONMENT VICINAL=$<TARGET_FILE:vicinal_cli> ${fakes}
    ${ARGN})
endfunction()

if(on_linux)
  add_library(broken_driver MODULE broken_driver.c)
  target_include_directories(broken_driver PRIVATE ${OpenCL_INCLUDE_DIRS})
  add_library(failing_files MODULE failing_files.c)
  add_library(no_loader MODULE no_loader.c)
  target_link_libraries(no_loader PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(broken_driver failing_files no_loader PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  set(fakes BROKEN_DRIVER=$<TARGET_FILE:broken_driver> LAYER=$<TARGET_FILE:test_layer>
            FAILING_FILES=$<TARGET_FILE:failing_files> NO_LOADER=$<TARGET_FILE:no_loader>)

  add_script(devices)
  add_script(loader LABELS unsanitized)
  add_script(pocl LABELS unsanitized)
  add_script(oclgrind LABELS unsanitized)
  add_script(output)
  add_script(replacing LABELS unsanitized)
  add_script(terminal LABELS unsanitized)
  add_script(selftest LABELS unsanitized)
elseif(WIN32)
  add_script(windows)
endif()

add_script(usage)
add_script(tables)
add_script(times)
add_script(long_tables)
add_script(searches)
add_script(estimates)
add_script(analyses)
add_script(values)

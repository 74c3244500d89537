# Every folder here that has a CMakeLists.txt is added. A test that cannot run under the
# sanitizers, or gains nothing by it, takes the label "unsanitized".
option(VICINAL_FORBID_SKIPS "Fail every test that is skipped, as for a missing package" OFF)

find_package(Python3 QUIET COMPONENTS Interpreter)
if(CMAKE_CROSSCOMPILING)
  set(cmocka test_cmocka)
else()
  find_package(OpenCL QUIET)
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND)
    pkg_check_modules(cmocka QUIET IMPORTED_TARGET cmocka)
  endif()
  if(NOT cmocka_FOUND OR NOT OpenCL_FOUND OR NOT Python3_FOUND)
    message(STATUS "The tests are not built: they need CMocka, pkg-config, OpenCL's headers and "
                   "Python 3")
    return()
  endif()
  set(cmocka PkgConfig::cmocka)
endif()

# Whether to add the tests that need Linux's own tools: fake drivers, layers, signals, ELF.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
  set(on_linux ON)
endif()

# Windows finds a library only beside its program.
if(NOT WIN32)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()

# These take the label "thorough", as does each test in the GPU's form but the tour. They compile
# hundreds of kernels or interpret them, so `make test` leaves them to `make test-thorough`.
set(thorough_tests
    bench cli_selftest division emulated endurance failures fused_search fused_search_sieve
    general_programs irregular_without_float64 knn levels default_levels long_walks
    many_columns_sieve margin margin_without_float64 margin_without_subnormals mutual_information
    network oclgrind)

# These start first, so that no core is left waiting for one of them at the end.
set(longest_tests
    emulated oclgrind division_gpu_form long_walks_gpu_form margin_without_float64
    margin_without_subnormals)

# vicinal_add_run(NAME COMMAND word... [ENVIRONMENT name=value...] [LABELS label...])
# Adds a test that runs any command. Exit status 77 means skipped.
function(vicinal_add_run name)
  cmake_parse_arguments(PARSE_ARGV 1 run "" "" "COMMAND;ENVIRONMENT;LABELS")
  add_test(NAME ${name} COMMAND ${run_COMMAND})
  if(name IN_LIST thorough_tests OR gpu_form IN_LIST run_LABELS)
    list(APPEND run_LABELS thorough)
  endif()
  if(CMAKE_CROSSCOMPILING)
    list(APPEND run_ENVIRONMENT EMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR})
  endif()
  # The sanitizer guesses where glibc keeps a loaded library's thread-local storage. At some
  # addresses it guesses wrongly, and its search for leaks then crashes.
  list(PREPEND run_ENVIRONMENT ASAN_OPTIONS=intercept_tls_get_addr=0
       LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/leaks.supp:print_suppressions=0)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${run_ENVIRONMENT}" LABELS "${run_LABELS}" TIMEOUT 1200)
  if(name IN_LIST longest_tests)
    set_tests_properties(${name} PROPERTIES COST 1000)
  endif()
  if(VICINAL_FORBID_SKIPS) # CMocka and unittest end with 0 after a skip, and only print it
    set_tests_properties(${name} PROPERTIES
      FAIL_REGULAR_EXPRESSION "\\[  SKIPPED \\];OK \\(skipped=")
  else()
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endfunction()

# vicinal_add_test(NAME [BOTH_FORMS] SOURCE... [LIBRARIES target...] [ENVIRONMENT ...] [LABELS ...])
# Builds the CMocka program test_NAME, with support/ unless LIBRARIES are given, and adds the test
# NAME. BOTH_FORMS adds NAME_gpu_form, in which the kernels take the form that they have on a GPU.
function(vicinal_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test BOTH_FORMS "" "LIBRARIES;ENVIRONMENT;LABELS")
  if(NOT test_LIBRARIES)
    set(test_LIBRARIES test_support)
  endif()
  add_executable(test_${name} ${test_UNPARSED_ARGUMENTS})
  target_link_libraries(test_${name} PRIVATE ${test_LIBRARIES} ${cmocka})
  vicinal_add_run(${name} COMMAND test_${name}
                  ENVIRONMENT ${test_ENVIRONMENT} LABELS ${test_LABELS})
  if(test_BOTH_FORMS)
    vicinal_add_run(${name}_gpu_form COMMAND test_${name}
                    ENVIRONMENT ${test_ENVIRONMENT} VICINAL_TUNING=profile=gpu
                    LABELS ${test_LABELS} gpu_form)
  endif()
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

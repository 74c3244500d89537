add_library(test_support STATIC
  arrays.c estimates.c fixture.c oracle_estimate.c oracle_search.c random.c scenario.c searches.c
  study.c)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC vicinal vicinal_program_system ${cmocka})
# The brute force is most of the tests' time unless it is vectorised, also beside sanitizers.
set_source_files_properties(oracle_search.c PROPERTIES COMPILE_OPTIONS "-O3;-fno-sanitize=all")

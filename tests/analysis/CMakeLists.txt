add_library(test_analyses STATIC recordings.c plain_network.c)
target_include_directories(test_analyses PUBLIC ${PROJECT_SOURCE_DIR}/cl)
target_link_libraries(test_analyses PUBLIC test_support)

vicinal_add_test(network network.c LIBRARIES test_analyses)
# PoCL 3 can abort while it runs a large and a small launch of one kernel at once, as these workers
# ask it to. With one thread it runs them in turn, and the workers still run together.
vicinal_add_test(division BOTH_FORMS division.c LIBRARIES test_analyses
                 ENVIRONMENT POCL_MAX_PTHREAD_COUNT=1)
set_property(TEST division_gpu_form APPEND PROPERTY LABELS unsanitized)
vicinal_add_test(pairwise pairwise.c LIBRARIES test_analyses)
vicinal_add_test(tails tails.c LIBRARIES vicinal_objects test_support)
vicinal_add_test(fitted BOTH_FORMS fitted.c LIBRARIES test_analyses)
set_property(TEST fitted_gpu_form APPEND PROPERTY LABELS unsanitized)
vicinal_add_test(pairs pairs.c LIBRARIES test_analyses)
vicinal_add_test(checkpoints checkpoints.c LIBRARIES test_analyses)
target_compile_definitions(test_checkpoints PRIVATE STORED="${PROJECT_SOURCE_DIR}/tests/stored")
vicinal_add_test(bad_requests bad_requests.c LIBRARIES test_analyses)
vicinal_add_test(irregular BOTH_FORMS irregular.c LIBRARIES test_analyses)
set_property(TEST irregular_gpu_form APPEND PROPERTY LABELS unsanitized)

vicinal_add_test(fused_search BOTH_FORMS fused_search.c)
vicinal_add_test(index BOTH_FORMS index.c)
vicinal_add_test(knn BOTH_FORMS knn.c)
vicinal_add_test(margin margin.c LABELS unsanitized)
vicinal_add_test(metrics BOTH_FORMS metrics.c LABELS thorough)
vicinal_add_test(neighbours BOTH_FORMS neighbours.c LABELS thorough)
vicinal_add_test(range_count BOTH_FORMS range_count.c)
vicinal_add_test(strips BOTH_FORMS strips.c)
# The sanitizers see the host alone, whose GPU paths invariant_gpu_form takes too.
set_property(TEST fused_search_gpu_form index_gpu_form knn_gpu_form metrics_gpu_form
             neighbours_gpu_form range_count_gpu_form
             APPEND PROPERTY LABELS unsanitized)
# At these sizes the sieve is not worth its while, so it is asked for by name.
vicinal_add_run(fused_search_sieve COMMAND test_fused_search LABELS unsanitized
                ENVIRONMENT VICINAL_TUNING=prefer=sieve)
vicinal_add_run(fused_search_sieve_gpu_form COMMAND test_fused_search LABELS unsanitized gpu_form
                ENVIRONMENT VICINAL_TUNING=profile=gpu,prefer=sieve)

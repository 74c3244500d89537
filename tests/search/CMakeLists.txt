vicinal_add_test(fused_search BOTH_FORMS fused_search.c)
vicinal_add_test(knn BOTH_FORMS knn.c)
vicinal_add_test(range_count BOTH_FORMS range_count.c)

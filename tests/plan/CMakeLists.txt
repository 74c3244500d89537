vicinal_add_test(samples samples.c shapes.c LIBRARIES vicinal_objects test_cards test_support)
vicinal_add_test(plan plan.c shapes.c LIBRARIES vicinal_objects test_cards test_support)

vicinal_add_test(plan plan.c shapes.c LIBRARIES vicinal_objects test_cards test_support)

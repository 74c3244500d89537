vicinal_add_test(known_answers known_answers.c)
vicinal_add_test(mutual_information BOTH_FORMS mutual_information.c)
vicinal_add_test(invariant BOTH_FORMS invariant.c)

vicinal_add_test(stragglers BOTH_FORMS stragglers.c LABELS thorough unsanitized)

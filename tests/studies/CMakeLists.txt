vicinal_add_test(exchanges BOTH_FORMS exchanges.c ../interface/named.c)
vicinal_add_test(studies_by_name by_name.c ../interface/named.c)

add_library(test_cmocka STATIC cmocka/cmocka.c)
target_include_directories(test_cmocka PUBLIC cmocka)

add_executable(test_cmocka_fails cmocka/failing.c)
target_link_libraries(test_cmocka_fails PRIVATE test_cmocka)
vicinal_add_run(cmocka_fails COMMAND test_cmocka_fails LABELS unsanitized)

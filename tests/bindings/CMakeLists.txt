# What the library does for the bindings. `make test-bindings` runs the Python files here.
vicinal_add_test(hosted_calls hosted_calls.c ../interface/named.c)
target_include_directories(test_hosted_calls PRIVATE ../interface)

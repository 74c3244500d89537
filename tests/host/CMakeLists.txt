if(NOT on_linux)
  return()
endif()

# What the library does to the program that calls it, and what that program's surroundings do to it.
vicinal_add_test(signals signals.c LIBRARIES test_support pthread LABELS unsanitized)

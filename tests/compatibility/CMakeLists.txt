vicinal_add_test(pinned_analyses pinned_analyses.c LABELS unsanitized)
vicinal_add_test(pinned pinned.c)
vicinal_add_test(struct_sizes struct_sizes.c)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  vicinal_add_run(exports LABELS unsanitized
    COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/exports.py $<TARGET_FILE:vicinal>
            $<TARGET_FILE:vicinal_static>)
endif()

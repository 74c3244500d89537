# All but main, so that vicinal-bench and the tests can call the parts.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(vicinal_cli_parts STATIC ${sources})
target_include_directories(vicinal_cli_parts PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(vicinal_cli_parts PUBLIC _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_link_libraries(vicinal_cli_parts PUBLIC vicinal m ${CMAKE_DL_LIBS})

add_executable(vicinal_cli main.c)
set_target_properties(vicinal_cli PROPERTIES OUTPUT_NAME vicinal)
target_link_libraries(vicinal_cli PRIVATE vicinal_cli_parts)
install(TARGETS vicinal_cli)

# All but main, so that vicinal-bench and the tests can call the parts.
file(GLOB sources CONFIGURE_DEPENDS */*.c diagnose/${system_family}/*.c)
add_library(vicinal_cli_parts STATIC ${sources})
target_include_directories(vicinal_cli_parts PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(vicinal_cli_parts PUBLIC vicinal_program_system)
# pip puts a wheel's program and its package at no fixed distance from each other.
if(SKBUILD)
  target_link_libraries(vicinal_cli_parts PUBLIC vicinal_static)
else()
  target_link_libraries(vicinal_cli_parts PUBLIC vicinal)
endif()

add_executable(vicinal_cli main.c)
set_target_properties(vicinal_cli PROPERTIES OUTPUT_NAME vicinal)
target_link_libraries(vicinal_cli PRIVATE vicinal_cli_parts)
if(SKBUILD)
  install(TARGETS vicinal_cli DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
  set(share ${SKBUILD_DATA_DIR}/share)
  set(man ${share}/man)
  set(component COMPONENT python)
else()
  install(TARGETS vicinal_cli)
  set(share ${CMAKE_INSTALL_DATADIR})
  set(man ${CMAKE_INSTALL_MANDIR})
endif()

if(NOT WIN32)
  install(FILES shell/vicinal.bash DESTINATION ${share}/bash-completion/completions
          RENAME vicinal ${component})
  install(FILES shell/vicinal.zsh DESTINATION ${share}/zsh/site-functions
          RENAME _vicinal ${component})
  install(FILES shell/vicinal.fish DESTINATION ${share}/fish/vendor_completions.d ${component})
endif()

# The program writes its own man pages, so a build for another system has none.
if(NOT WIN32 AND NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET vicinal_cli POST_BUILD
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:vicinal_cli>
            -DFOLDER=${PROJECT_BINARY_DIR}/man1 -P ${PROJECT_SOURCE_DIR}/cmake/man_pages.cmake
    VERBATIM)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/man1 DESTINATION ${man} ${component})
endif()

vicinal_add_test(exchanges BOTH_FORMS exchanges.c ../interface/named.c)
vicinal_add_test(studies_by_name by_name.c ../interface/named.c)

vicinal_add_run(cli_studies
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/commands.py -v
  ENVIRONMENT VICINAL=$<TARGET_FILE:vicinal_cli> PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)

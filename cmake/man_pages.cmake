# Has the program write its own man page, and one for each of its commands.
# cmake -DPROGRAM=build/vicinal -DFOLDER=build/man1 -P man_pages.cmake

function(write_page name)
  execute_process(COMMAND ${PROGRAM} --man-page ${ARGN} OUTPUT_FILE ${FOLDER}/${name}.1
                  RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${PROGRAM} could not write the man page ${name}: ${status}")
  endif()
endfunction()

file(REMOVE_RECURSE ${FOLDER})
file(MAKE_DIRECTORY ${FOLDER})
write_page(vicinal)
execute_process(COMMAND ${PROGRAM} --complete OUTPUT_VARIABLE lines)
string(REGEX REPLACE "\t[^\n]*\n" ";" commands "${lines}")
foreach(command ${commands})
  write_page(vicinal-${command} ${command})
endforeach()

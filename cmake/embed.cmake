# Writes the kernels' source files as C arrays: cl/tree/sort.cl becomes vc_cl_tree_sort.
# cmake -DROOT=cl -DFILES=a.cl,b.cl -DOUTPUT=embedded.h -P embed.cmake

string(REPLACE "," ";" files "${FILES}")
set(text "")
foreach(file IN LISTS files)
  file(READ ${ROOT}/${file} body HEX)
  string(HEX "\n#line 1 \"${file}\"\n" line_directive)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${line_directive}${body}")
  string(REGEX REPLACE "\\.[a-z]+$" "" name ${file})
  string(MAKE_C_IDENTIFIER ${name} name)
  string(APPEND text "static const char vc_cl_${name}[] = {${bytes}0};\n")
endforeach()
file(WRITE ${OUTPUT} "${text}")

# find_package(vicinal) gives the target vicinal::vicinal, and vicinal::vicinal_static where the
# OpenCL loader's development files are installed.
include(${CMAKE_CURRENT_LIST_DIR}/vicinal-shared.cmake)

find_package(OpenCL QUIET)
if(OpenCL_FOUND)
  include(${CMAKE_CURRENT_LIST_DIR}/vicinal-static.cmake)
endif()

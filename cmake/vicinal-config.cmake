# find_package(vicinal) gives the targets vicinal::vicinal and vicinal::vicinal_static.
include(${CMAKE_CURRENT_LIST_DIR}/vicinal-shared.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/vicinal-static.cmake)

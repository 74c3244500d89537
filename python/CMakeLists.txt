# The wheel carries the library, and the header from which the package takes its declarations.
install(FILES $<TARGET_FILE:vicinal> DESTINATION vicinal COMPONENT python
        RENAME libvicinal${CMAKE_SHARED_LIBRARY_SUFFIX})
install(FILES ${PROJECT_SOURCE_DIR}/include/vicinal.h DESTINATION vicinal COMPONENT python)

# The wheel carries the library, and the header from which the package takes its declarations.
install(FILES $<TARGET_FILE:vicinal> DESTINATION vicinal RENAME libvicinal.so COMPONENT python)
install(FILES ${PROJECT_SOURCE_DIR}/include/vicinal.h DESTINATION vicinal COMPONENT python)

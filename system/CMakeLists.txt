# What differs between operating systems: one header for each topic, and its two implementations.
add_library(vicinal_system OBJECT draft.c files.c
  ${system_family}/clock.c ${system_family}/files.c ${system_family}/loader.c
  ${system_family}/memory.c ${system_family}/signals.c ${system_family}/threads.c)
set_target_properties(vicinal_system PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  C_VISIBILITY_PRESET hidden)
target_include_directories(vicinal_system PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(vicinal_system PUBLIC ${system_libraries})

# For the programs and the tests, since the library exports none of this.
add_library(vicinal_program_system STATIC
  ${system_family}/encoding.c ${system_family}/program.c $<TARGET_OBJECTS:vicinal_system>)
target_link_libraries(vicinal_program_system PUBLIC vicinal_system)

# On macOS and in a conda environment, iconv is a library of its own.
if(NOT WIN32)
  include(CheckCSourceCompiles)
  check_c_source_compiles("#include <iconv.h>
    int main(void) { return iconv_close(0); }" links_iconv_from_libc)
  if(APPLE OR NOT links_iconv_from_libc)
    target_link_libraries(vicinal_program_system PUBLIC iconv)
  endif()
endif()

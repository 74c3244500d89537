# These tests bring their own devices, so they lie apart from those that run on any.
if(NOT WIN32)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(test_cards OBJECT cards.c)
set_target_properties(test_cards PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(test_cards PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

add_executable(test_any_device any_device.c tour.c)
target_link_libraries(test_any_device PRIVATE test_support)
vicinal_add_run(any_device COMMAND test_any_device)
if(NOT on_linux)
  return()
endif()

# No user runs this form on PoCL, which compiles it twice as fast if it need not optimise it.
vicinal_add_run(any_device_gpu_form COMMAND test_any_device LABELS unsanitized
                ENVIRONMENT VICINAL_TUNING=profile=gpu POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable)

vicinal_add_test(fork fork.c sample_calls.c)
vicinal_add_test(endurance endurance.c LABELS unsanitized)
vicinal_add_test(compile_time compile_time.c LIBRARIES vicinal_objects test_support
                 LABELS unsanitized)
target_link_options(test_compile_time PRIVATE LINKER:--wrap=vc_seconds)

if(NOT VICINAL_SANITIZE)
  get_target_property(library_sources vicinal_objects SOURCES)
  list(FILTER library_sources INCLUDE REGEX "\\.c$")
  add_executable(test_threads threads.c sample_calls.c ${library_sources}
                 ${PROJECT_SOURCE_DIR}/system/posix/memory.c ${PROJECT_SOURCE_DIR}/system/posix/threads.c)
  add_dependencies(test_threads vicinal_objects)
  target_include_directories(test_threads PRIVATE
    $<TARGET_PROPERTY:vicinal_objects,INCLUDE_DIRECTORIES>)
  target_compile_options(test_threads PRIVATE -O1 -g -fsanitize=thread)
  target_link_options(test_threads PRIVATE -fsanitize=thread)
  target_link_libraries(test_threads PRIVATE test_support)
  # ThreadSanitizer cannot start under the widest address randomisation.
  vicinal_add_run(threads COMMAND setarch -R $<TARGET_FILE:test_threads>)
  vicinal_add_run(threads_racing COMMAND setarch -R $<TARGET_FILE:test_threads> ENVIRONMENT RACE=1)
  set_tests_properties(threads_racing PROPERTIES PASS_REGULAR_EXPRESSION "data race.*vc_")
endif()

find_file(OPENCL_LAYER_HEADER CL/cl_layer.h HINTS ${OpenCL_INCLUDE_DIRS})
if(NOT OPENCL_LAYER_HEADER)
  vicinal_add_run(emulated COMMAND sh -c "echo These OpenCL headers know no layers && exit 77")
  return()
endif()

file(GLOB layer_sources CONFIGURE_DEPENDS layer/*.c)
add_library(test_layer SHARED ${layer_sources} $<TARGET_OBJECTS:test_cards>)
target_include_directories(test_layer PRIVATE ${OpenCL_INCLUDE_DIRS})

add_library(test_layered STATIC sample_calls.c layered.c plain_opencl.c tour.c)
target_compile_definitions(test_layered PRIVATE LAYER_PATH="$<TARGET_FILE:test_layer>")
target_link_libraries(test_layered PUBLIC test_support test_layer OpenCL::OpenCL)

vicinal_add_test(enforcement enforcement.c LIBRARIES test_layered LABELS unsanitized)
vicinal_add_test(emulated emulated.c LIBRARIES test_layered LABELS unsanitized)
set(without_float64
    OPENCL_LAYERS=$<TARGET_FILE:test_layer> "LAYER_CARD=M1 Max" "VICINAL_DEVICE=M1 Max")
vicinal_add_run(margin_without_float64 COMMAND test_margin
                LABELS unsanitized ENVIRONMENT ${without_float64})
vicinal_add_run(irregular_without_float64 COMMAND test_irregular method_*
                LABELS unsanitized ENVIRONMENT ${without_float64})
# This flag makes PoCL flush subnormal float64 values too, which OpenCL forbids otherwise. So it
# goes with the card whose float64 is worked out in integers.
set(without_subnormals ${without_float64} POCL_EXTRA_BUILD_FLAGS=-cl-denorms-are-zero)
vicinal_add_test(subnormals subnormals.c LABELS unsanitized ENVIRONMENT ${without_subnormals})
vicinal_add_run(margin_without_subnormals COMMAND test_margin
                LABELS unsanitized ENVIRONMENT ${without_subnormals})
vicinal_add_test(sizes sizes.c LIBRARIES test_layered LABELS unsanitized)
vicinal_add_test(lists lists.c LIBRARIES test_layered)
vicinal_add_test(general_programs BOTH_FORMS general_programs.c LIBRARIES test_layered)
set_property(TEST general_programs_gpu_form APPEND PROPERTY LABELS unsanitized)
vicinal_add_test(corruption corruption.c LIBRARIES test_layered)
vicinal_add_test(unseen_failures unseen_failures.c LIBRARIES test_layered)
vicinal_add_test(workers workers.c LIBRARIES test_layered)
vicinal_add_test(several_gpus several_gpus.c LIBRARIES test_layered)
vicinal_add_test(failures failures.c allocations.c LIBRARIES vicinal_objects test_layered)
target_link_options(test_failures PRIVATE LINKER:--wrap=calloc,--wrap=malloc,--wrap=free)

find_library(OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(OCLGRIND_DRIVER)
  vicinal_add_test(oclgrind oclgrind.c LIBRARIES test_layered LABELS unsanitized)
  target_compile_definitions(test_oclgrind PRIVATE
    KERNEL_FOLDER="${PROJECT_SOURCE_DIR}/cl" OCLGRIND_DRIVER="${OCLGRIND_DRIVER}")
else()
  vicinal_add_run(oclgrind COMMAND sh -c "echo Oclgrind is not installed && exit 77")
endif()

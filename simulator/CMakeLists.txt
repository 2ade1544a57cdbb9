# The machine lives in the runner's process, beside the user's code. The driver lives in optim's.
# Both replay steps.
optim_library(optim_replay SOURCES replay/*.c USES optim_base)
optim_library(optim_machine SOURCES device/*.c faults/*.c timing/*.c host/*.c opdef/*.c
              habits/*.c observe/*.c program/*.c USES optim_replay)
# Every event is a struct of some hundred bytes, mostly zeros. On x86, GCC would fill and copy those
# with string instructions, which take longer to start than the event takes to observe.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(strategy vector_loop:512:noalign,libcall:-1:noalign)
    target_compile_options(optim_machine PRIVATE -mmemset-strategy=${strategy}
                           -mmemcpy-strategy=${strategy})
endif()
optim_library(optim_driver SOURCES driver/*.c protocol.c opdef/description.c USES optim_replay)

# Users' libraries call the machine's optim_* functions, so all of it is linked in and those are
# exported. runner/operator.c explains __cxa_throw.
file(GLOB runner_sources CONFIGURE_DEPENDS runner/*.c)
add_executable(optim-runner ${runner_sources} protocol.c)
target_compile_options(optim-runner PRIVATE -fexceptions)
target_link_libraries(optim-runner PRIVATE -Wl,--whole-archive optim_machine -Wl,--no-whole-archive
                      ${CMAKE_DL_LIBS})
target_link_options(optim-runner PRIVATE
                    LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/runner/exports.list)
set_target_properties(optim-runner PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/optim
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/runner/exports.list)
install(TARGETS optim-runner DESTINATION libexec/optim)
add_dependencies(optim_driver optim-runner)

optim_data(include include *)
optim_data(../base include/base dtype_id.h float16.h)
include(library_headers.cmake)
optim_data(chips chips *.yaml)

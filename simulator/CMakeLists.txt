# The machine lives in the runner's process, beside the user's code. The driver lives in optim's.
# Both replay steps.
optim_library(optim_replay SOURCES replay/*.c USES optim_base)
optim_library(optim_machine SOURCES device/*.c faults/*.c timing/*.c host/*.c opdef/*.c
              program/*.c USES optim_replay)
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

optim_library(optim_orchestrator
    SOURCES backends/*.c calibrate/*.c commands/*.c gate/*.c loop/*.c profile/*.c program/*.c
            propose/*.c record/*.c report/*.c review/*.c connect*.c progress.c session.c
    USES optim_rewrites optim_workspace optim_card optim_driver)
target_compile_definitions(optim_orchestrator PUBLIC OPTIM_VERSION="${PROJECT_VERSION}")

add_executable(optim main.c)
target_link_libraries(optim PRIVATE optim_orchestrator)
set_target_properties(optim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(optim optim-runner)
install(TARGETS optim DESTINATION bin)

optim_data(gate python *.py)
optim_data(program python *.py)

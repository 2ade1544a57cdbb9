pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(BATS bats REQUIRED)

optim_library(optim_test_support SOURCES support/*.c USES PkgConfig::CMOCKA optim_orchestrator
              optim_machine)
target_compile_definitions(optim_test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")

set(environment OPTIM_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache G_SLICE=always-malloc
                OPTIM=$<TARGET_FILE:optim> OPTIM_SANITIZED=$<BOOL:${OPTIM_SANITIZE}>)

# unit/<folder>/<name>.c is one cmocka program. It sits below optim, to find the same data.
file(GLOB units CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*/*.c)
foreach(unit IN LISTS units)
    string(REGEX REPLACE "^(.*)/(.*)\\.c$" "\\1_\\2" name ${unit})
    add_executable(test_${name} unit/${unit})
    target_link_libraries(test_${name} PRIVATE optim_test_support)
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES LABELS unit ENVIRONMENT "${environment}")
endforeach()

# api/test_<name>.py holds one family of kernel calls to NumPy's statement of them.
add_executable(api-calls api/rig/calls.c)
target_link_libraries(api-calls PRIVATE optim_test_support)
file(GLOB families CONFIGURE_DEPENDS api/test_*.py)
foreach(family IN LISTS families)
    string(REGEX REPLACE "^.*/test_(.*)\\.py$" "api_\\1" name ${family})
    add_test(NAME ${name} COMMAND /usr/bin/python3 -B ${family})
    set_tests_properties(${name} PROPERTIES LABELS unit ENVIRONMENT
                         "${environment};OPTIM_API_CALLS=$<TARGET_FILE:api-calls>")
endforeach()

# The compiler of the stand-in card (card/README.md).
add_executable(standin-compile card/compile.c)
target_link_libraries(standin-compile PRIVATE optim_test_support)
add_executable(standin-opdef card/msopgen/runner.c)
target_link_libraries(standin-opdef PRIVATE optim_test_support)

# speed/<name>.c is a measurement for scripts/benchmark, and no test.
add_custom_target(speed)
file(GLOB measurements CONFIGURE_DEPENDS speed/*.c)
foreach(measurement IN LISTS measurements)
    get_filename_component(name ${measurement} NAME_WE)
    add_executable(speed-${name} ${measurement})
    target_link_libraries(speed-${name} PRIVATE optim_test_support)
    add_dependencies(speed speed-${name})
endforeach()

# cli/<name>.bats drives the real program in throw-away projects.
file(GLOB suites CONFIGURE_DEPENDS cli/*.bats)
foreach(suite IN LISTS suites)
    get_filename_component(name ${suite} NAME_WE)
    add_test(NAME cli_${name} COMMAND ${BATS} --print-output-on-failure --timing ${suite})
    set_tests_properties(cli_${name} PROPERTIES LABELS cli COST 100 TIMEOUT 3600
                         ENVIRONMENT "${environment}")
endforeach()

cmake_minimum_required(VERSION 3.20)
project(optim VERSION 0.1.0 LANGUAGES C)

option(OPTIM_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(OPTIM_WERROR "Treat warnings as errors" OFF)
option(OPTIM_TESTS "Build the tests (needs cmocka and bats)" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Fused multiply-add would make results depend on the host's processor.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wmissing-prototypes
                    -ffp-contract=off)
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR})
if(OPTIM_WERROR)
    add_compile_options(-Werror)
endif()
if(OPTIM_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1)
    add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(GIT2 REQUIRED IMPORTED_TARGET libgit2>=1.1)

include(cmake/helpers.cmake)

add_subdirectory(base)
add_subdirectory(workspace)
add_subdirectory(card)
add_subdirectory(simulator)
add_subdirectory(checkers)
add_subdirectory(rewrites)
add_subdirectory(orchestrator)

optim_data(messages messages *.yaml)
optim_data(rules rules *.yaml)
optim_data(examples examples *)

if(OPTIM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

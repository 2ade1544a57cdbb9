# The operators as a library for torch_npu, in a Python package under build/package. See build.sh.
cmake_minimum_required(VERSION 3.16)
project(optim_calibration LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

set(ASCEND_CANN_PACKAGE_PATH "$ENV{ASCEND_HOME_PATH}" CACHE PATH "The CANN toolkit")
find_file(ASCENDC_RULES ascendc.cmake NO_DEFAULT_PATH
    PATHS ${ASCEND_CANN_PACKAGE_PATH}
    PATH_SUFFIXES tools/tikcpp/ascendc_kernel_cmake compiler/tikcpp/ascendc_kernel_cmake)
if(NOT ASCENDC_RULES)
    message(FATAL_ERROR "No Ascend C in '${ASCEND_CANN_PACKAGE_PATH}'. Source CANN's set_env.sh.")
endif()
include(${ASCENDC_RULES})

# Sets `variable` to the last line that Python prints for `expression`.
function(ask_python variable module expression)
    execute_process(COMMAND python3 -c "import ${module}; print(${expression})"
        OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "python3 cannot import ${module}.")
    endif()
    string(REGEX MATCH "[^\n]*$" answer "${answer}")
    set(${variable} "${answer}" PARENT_SCOPE)
endfunction()
ask_python(python_headers sysconfig "sysconfig.get_path('include')")
ask_python(torch torch "torch.__path__[0]")
ask_python(new_abi torch "int(torch.compiled_with_cxx11_abi())")
ask_python(torch_npu "torch, torch_npu" "torch_npu.__path__[0]")

file(GLOB kernel_sources csrc/ops/*/op_kernel/*.cpp)
file(GLOB host_sources csrc/ops/*/op_host/*.cpp)
ascendc_library(calibration_kernels STATIC ${kernel_sources})

file(COPY python/ DESTINATION package)
add_library(operators SHARED csrc/register.cpp ${host_sources})
set_target_properties(operators PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/package/optim_calibration)
target_compile_definitions(operators PRIVATE _GLIBCXX_USE_CXX11_ABI=${new_abi})
target_include_directories(operators PRIVATE
    csrc/utils
    ${python_headers}
    ${torch}/include
    ${torch}/include/torch/csrc/api/include
    ${torch_npu}/include
    ${torch_npu}/include/third_party/acl/inc
    ${torch_npu}/include/third_party/hccl/inc
    ${ASCEND_CANN_PACKAGE_PATH}/include)
target_link_directories(operators PRIVATE
    ${torch}/lib ${torch_npu}/lib ${ASCEND_CANN_PACKAGE_PATH}/lib64)
target_link_libraries(operators PRIVATE
    calibration_kernels torch_npu ascendcl tiling_api register platform ascendalog dl)

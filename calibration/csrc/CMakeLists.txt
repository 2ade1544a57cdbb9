# Included by the top-level CMakeLists.txt of an ascend-kernel project, which finds CANN and torch.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_SOURCE_DIR}/python/ascend_kernel/ascend_kernel/lib)

ascendc_library(calibration_kernels STATIC
    ${PROJECT_OP_SRC_BASE}/ops/bank_add/op_kernel/bank_add.cpp
    ${PROJECT_OP_SRC_BASE}/ops/empty_launch/op_kernel/empty_launch.cpp
    ${PROJECT_OP_SRC_BASE}/ops/read_shared/op_kernel/read_shared.cpp
    ${PROJECT_OP_SRC_BASE}/ops/read_tiles/op_kernel/read_tiles.cpp
    ${PROJECT_OP_SRC_BASE}/ops/row_softmax/op_kernel/row_softmax.cpp
    ${PROJECT_OP_SRC_BASE}/ops/short_sum/op_kernel/short_sum.cpp
    ${PROJECT_OP_SRC_BASE}/ops/stream_sigmoid/op_kernel/stream_sigmoid.cpp
    ${PROJECT_OP_SRC_BASE}/ops/tiled_add/op_kernel/tiled_add.cpp
)

add_library(ascend_kernel SHARED
    ${PROJECT_OP_SRC_BASE}/register.cpp
    ${PROJECT_OP_SRC_BASE}/ops/bank_add/op_host/bank_add.cpp
    ${PROJECT_OP_SRC_BASE}/ops/empty_launch/op_host/empty_launch.cpp
    ${PROJECT_OP_SRC_BASE}/ops/read_shared/op_host/read_shared.cpp
    ${PROJECT_OP_SRC_BASE}/ops/read_tiles/op_host/read_tiles.cpp
    ${PROJECT_OP_SRC_BASE}/ops/row_softmax/op_host/row_softmax.cpp
    ${PROJECT_OP_SRC_BASE}/ops/short_sum/op_host/short_sum.cpp
    ${PROJECT_OP_SRC_BASE}/ops/stream_sigmoid/op_host/stream_sigmoid.cpp
    ${PROJECT_OP_SRC_BASE}/ops/tiled_add/op_host/tiled_add.cpp
)
target_include_directories(ascend_kernel PRIVATE
    ${PROJECT_OP_SRC_BASE}/utils
    ${PYTHON_INCLUDE_DIR}
    ${TORCH_DIR}/include
    ${TORCH_DIR}/include/torch/csrc/api/include
    ${TORCH_NPU_DIR}/include
)
target_link_directories(ascend_kernel PRIVATE ${TORCH_DIR}/lib ${TORCH_NPU_DIR}/lib)
target_link_libraries(ascend_kernel PRIVATE calibration_kernels ascendcl platform tiling_api torch_npu)

# CANN has a header for each function of its library, under three generations of names. All of them
# only forward, to kernel_operator.h or to tiling_api.h, so they are made from this list.
set(library_activation geglu gelu logsoftmax reglu sigmoid silu simplesoftmax simple_softmax softmax
    softmaxflash softmax_flash softmaxflashv2 softmax_flashv2 softmaxflashv3
    softmaxgrad softmax_grad swiglu swish)
set(library_filter dropout)
set(library_index arithprogression)
set(library_math acos acosh asin asinh atan atanh axpy ceil clamp cos cosh cumsum digamma erf erfc exp
    floor fmod frac lgamma log power round sign sin sinh tan tanh trunc xor)
set(library_normalization batchnorm deepnorm groupnorm layernorm layernormgrad layernorm_grad
    layernormgradbeta layernorm_grad_beta normalize rmsnorm welfordfinalize)
set(library_pad broadcast pad)
set(library_quantization ascend_antiquant ascend_dequant ascend_quant)
set(library_reduce mean reduce reduce_xor_sum sum)
set(library_select selectwithbytesmask)
set(library_sort sort topk)
set(library_transpose confusion_transpose transdata)

function(forward_header name target)
    foreach(root lib adv_api)
        set(path ${PROJECT_BINARY_DIR}/share/optim/include/${root}/${name})
        get_filename_component(folder include/${root}/${name} DIRECTORY)
        file(CONFIGURE OUTPUT ${path} CONTENT "#include <${target}>\n")
        install(FILES ${path} DESTINATION share/optim/${folder})
    endforeach()
endfunction()

foreach(family activation filter index math normalization pad quantization reduce select sort
               transpose)
    foreach(name ${library_${family}})
        forward_header(${family}/${name}.h kernel_operator.h)
        forward_header(${family}/kernel_operator_${name}_intf.h kernel_operator.h)
        forward_header(${family}/${name}_tiling.h tiling/tiling_api.h)
    endforeach()
endforeach()
forward_header(kernel_api.h kernel_operator.h)
forward_header(tiling_api.h tiling/tiling_api.h)
forward_header(matrix/matmul/tiling.h kernel_tiling/kernel_tiling.h)
forward_header(matrix/matmul/matmul.h lib/matmul_intf.h)
forward_header(matmul/matmul.h lib/matmul_intf.h)
forward_header(matmul/matmul_intf.h lib/matmul_intf.h)

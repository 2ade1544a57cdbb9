add_kernels_compile()

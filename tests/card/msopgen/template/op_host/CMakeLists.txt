aux_source_directory(${CMAKE_CURRENT_SOURCE_DIR} ops_srcs)

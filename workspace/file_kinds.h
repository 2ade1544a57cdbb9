/* What a file or folder of a project is, by its name. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#define STATE_FOLDER ".optim"
#define HOST_FOLDER "op_host"
#define KERNEL_FOLDER "op_kernel"

const char *name_of(const char *path); /* its last part; borrowed */
const char *stem_of(const char *path); /* the same without its extension; interned */

bool is_translation_unit(const char *path);
/* Code or a build script, by its path from the project root. */
bool is_source(const char *path);
/* One of the reports that optim writes beside an operator. */
bool is_report(const char *path);

/* HOST_FOLDER, or in an operator's `folder` that has none, cann-bench's name for it. */
const char *host_folder_in(const char *folder);

/* These look at the folder, whose path is absolute. */
bool is_operator_folder(const char *folder);
bool is_project_root(const char *folder);
bool is_cmake_project(const char *folder); /* its CMakeLists.txt calls project() */
bool is_work_tree_top(const char *folder);
/* Hidden, or made by a build, a test or a package manager. */
bool is_generated_folder(const char *folder);

/* What a copy of the project that is made for a build does without: a file above this size, which
 * is data such as a model's weights, and a folder of output or an environment. */
#define COPY_SIZE_LIMIT ((off_t)256 << 20)
bool is_output_folder(const char *folder);

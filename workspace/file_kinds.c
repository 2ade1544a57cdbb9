/* The names by which sources, reports and build output are told apart. */
#include "workspace/file_kinds.h"

#include "base/files.h"
#include "workspace/config.h"

#include <fnmatch.h>
#include <string.h>

static const char *const translation_units[] = {"*.cpp", "*.cc", "*.cxx", "*.asc", NULL};

static const char *const other_sources[] = {
    "*.c",      "*.h",     "*.hh",  "*.hpp", "*.hxx", "*.inc",          "*.inl",
    "*.tpp",    "*.cmake", "*.py",  "*.sh",  "*.in",  "CMakeLists.txt", "CMakePresets.json",
    "Makefile", "*.toml",  "*.cce", NULL};

/* Only at the root: ascend-kernel's build copies config.ini into its Python package. */
static const char *const root_sources[] = {"*.ini", "*.cfg", NULL};

static const char *const reports[] = {"*_optim_summary.md",
                                      "*_baseline_report.md",
                                      "*_simulator_report.md",
                                      "*_precision_report.md",
                                      "*_precision_report.json",
                                      "*_torch_npu_profiler_report.md",
                                      NULL};

static const char *const generated_folders[] = {
    "build",      "build_out",   "cmake-build-*",  "CMakeFiles",   "output",      "dist",
    "*.egg-info", "__pycache__", "profiler_trace", "node_modules", "kernel_meta", NULL};

/* Files that give away a build tree or a Python environment of any name. */
static const char *const generated_markers[] = {"CMakeCache.txt", "pyvenv.cfg", "conda-meta",
                                                "CACHEDIR.TAG", NULL};

const char *name_of(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

const char *stem_of(const char *path)
{
    const char *name = name_of(path);
    const char *dot = strrchr(name, '.');

    return dot ? internf("%.*s", (int)(dot - name), name) : intern(name);
}

static bool name_matches(const char *path, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name_of(path), 0) == 0)
            return true;
    return false;
}

bool is_translation_unit(const char *path)
{
    return *name_of(path) != '.' && name_matches(path, translation_units);
}

bool is_source(const char *path)
{
    return *name_of(path) != '.' &&
           (name_matches(path, translation_units) || name_matches(path, other_sources) ||
            (!strchr(path, '/') && name_matches(path, root_sources)));
}

bool is_report(const char *path)
{
    return name_matches(path, reports);
}

static bool holds(const char *folder, const char *name, GFileTest test)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return g_file_test(path, test);
}

const char *host_folder_in(const char *folder)
{
    return holds(folder, HOST_FOLDER, G_FILE_TEST_IS_DIR) ? HOST_FOLDER : "op_plugin";
}

bool is_operator_folder(const char *folder)
{
    return holds(folder, host_folder_in(folder), G_FILE_TEST_IS_DIR) &&
           holds(folder, KERNEL_FOLDER, G_FILE_TEST_IS_DIR);
}

bool is_project_root(const char *folder)
{
    return holds(folder, "csrc", G_FILE_TEST_IS_DIR) ||
           holds(folder, CONFIG_FILE, G_FILE_TEST_IS_REGULAR);
}

bool is_cmake_project(const char *folder)
{
    g_autoptr(GBytes) content = file_read(path_join(folder, "CMakeLists.txt"), NULL);

    return content && g_regex_match_simple("^\\s*project\\s*\\(", g_bytes_get_data(content, NULL),
                                           REGEX_BYTES | G_REGEX_MULTILINE | G_REGEX_CASELESS, 0);
}

bool is_work_tree_top(const char *folder)
{
    return holds(folder, ".git", G_FILE_TEST_EXISTS);
}

static bool has_generated_marker(const char *folder)
{
    for (const char *const *marker = generated_markers; *marker; marker++)
        if (holds(folder, *marker, G_FILE_TEST_EXISTS))
            return true;
    return false;
}

bool is_generated_folder(const char *folder)
{
    if (*name_of(folder) == '.')
        return true;
    return name_matches(folder, generated_folders) ? !is_operator_folder(folder)
                                                   : has_generated_marker(folder);
}

/* A hidden folder, or one that is named like output, may hold the project's build scripts. */
bool is_output_folder(const char *folder)
{
    return has_generated_marker(folder) ||
           (*name_of(folder) != '.' && is_generated_folder(folder) &&
            !holds(folder, "build.sh", G_FILE_TEST_IS_REGULAR) &&
            !holds(folder, "CMakeLists.txt", G_FILE_TEST_IS_REGULAR));
}

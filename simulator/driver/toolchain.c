/* Finds the host compiler, learns what it is, and chooses its flags. */
#include "simulator/driver/toolchain.h"

#include "base/files.h"
#include "base/paths.h"
#include "simulator/driver/block_counts.h"

#include <string.h>
#include <sys/stat.h>

/* Raise it when the generated stubs or the steps' command lines change, to retire what is cached.
 */
#define BUILD_FORMAT 4
#define DEFAULT_TIMEOUT_S 300.0
#define INSTALL_ADVICE                                                                             \
    "install g++ 10 or clang++ 12 or later (on Debian: apt install g++), or name one in CXX"

enum family { GCC = 1, CLANG = 2, BOTH = GCC | CLANG };

static const struct flag_row {
    enum family family;
    bool kernel_only;
    const char *flags;
} flag_rows[] = {
    /* C++20 lets g++ find an unqualified ReduceSum<float>(...) by its arguments. Every binutils
     * reads DWARF 4. A fused multiply-add would make results depend on the processor. */
    {BOTH, false, "-std=c++20 -fPIC -pipe -gdwarf-4 -g1 -ffp-contract=off -fno-strict-aliasing"},
    {BOTH, false, "-w -Wno-narrowing -fdiagnostics-color=never -fmessage-length=0"},
    {GCC, false,
     "-fpermissive -fmax-errors=1 -fno-diagnostics-show-caret -ftrack-macro-expansion=0"},
    {CLANG, false, "-ferror-limit=1 -fno-caret-diagnostics -fshow-overloads=all"},
    /* Hidden, so that an entry named `round` meets neither libm's nor the host's. */
    {BOTH, true, "-O1 -fvisibility=hidden -fno-exceptions -fno-threadsafe-statics"},
    {BOTH, true, "-D__CCE_AICORE__=220 -D__NPU_ARCH__=2201 -D__DAV_C220_VEC__ -D__DAV_VEC__"},
    /* Plain char is unsigned on aarch64, and results must not depend on the processor. */
    {BOTH, true, "-fsigned-char"},
    /* The vendor's compiler lets a pointer be cast to 32 bits. */
    {CLANG, true, "-fms-extensions"},
    /* A call before every load and store, to the hooks of optim/raw_hooks.h; no sanitizer runtime
     * is linked. The address sanitizer would not do: g++ leaves out the store of `p[i] += x`. */
    {BOTH, true, "-fsanitize=thread -U_FORTIFY_SOURCE"},
    {BOTH, true, "-fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset"},
    {BOTH, true, "-fno-builtin-memcmp -fno-builtin-memchr"},
    {GCC, true, "--param tsan-instrument-func-entry-exit=0"},
    {CLANG, true, "-fno-sanitize-thread-func-entry-exit -mllvm -tsan-instrument-read-before-write"},
    {GCC, true, BLOCK_COUNTS_GCC_FLAGS},
    {CLANG, true, BLOCK_COUNTS_CLANG_FLAGS},
};

/* It is opened when it is first needed. */
struct second_compiler {
    GMutex lock;
    bool was_sought;
    struct toolchain *toolchain;
};

void words_add(GArray **words, ...)
{
    va_list arguments;

    va_start(arguments, words);
    for (const char *word; (word = va_arg(arguments, const char *));)
        strings_add(words, word);
    va_end(arguments);
}

void words_add_all(GArray **words, const GArray *more)
{
    EACH (const char *, word, more)
        strings_add(words, *word);
}

bool tool_run(const GArray *command, const char *folder, double timeout_s,
              struct process_result *result, GError **err)
{
    static const char *const environment[] = {"LC_ALL=C",
                                              "LANGUAGE",
                                              "CPATH",
                                              "CPLUS_INCLUDE_PATH",
                                              "DEPENDENCIES_OUTPUT",
                                              "SUNPRO_DEPENDENCIES",
                                              NULL};
    g_autofree const char **argv = g_new0(const char *, command->len + 1);
    struct process process = {argv, folder, environment,
                              timeout_s > 0 ? timeout_s : DEFAULT_TIMEOUT_S};

    memcpy(argv, command->data, command->len * sizeof *argv);
    if (!process_run(&process, result, err))
        return false;
    if (result->timed_out)
        return fail(err, STATUS_ENVIRONMENT, "%s did not finish within %g s and was stopped",
                    argv[0], process.timeout_s);
    if (result->signal)
        return fail(err, STATUS_ENVIRONMENT, "%s was ended by signal %d; is memory short?", argv[0],
                    result->signal);
    return true;
}

bool tool_check(const GArray *command, double timeout_s, struct process_result *result,
                GError **err)
{
    g_auto(ProcessResult) unwanted = {0};

    if (!result)
        result = &unwanted;
    if (!tool_run(command, "/", timeout_s, result, err))
        return false;
    if (result->exit_code != 0)
        return fail(err, STATUS_ENVIRONMENT, "%s failed: %.600s", *AT(command, const char *, 0),
                    g_strchomp(result->errors->str));
    return true;
}

/* `name` is a program, or a command line such as "ccache g++". */
static bool find_command(struct toolchain *toolchain, const char *name)
{
    g_autofree char *program = g_find_program_in_path(name);
    g_auto(GStrv) words = NULL;

    if (!program && g_shell_parse_argv(name, NULL, &words, NULL))
        program = g_find_program_in_path(words[0]);
    if (!program)
        return false;

    g_autofree char *absolute = g_canonicalize_filename(program, NULL);
    strings_add(&toolchain->command, absolute);
    for (size_t i = 1; words && words[i]; i++)
        strings_add(&toolchain->command, words[i]);
    return true;
}

static const char *users_choice(const char *compiler)
{
    const char *chosen = compiler ? compiler : g_getenv("CXX");

    return chosen && *chosen ? chosen : NULL;
}

static bool find_compiler(struct toolchain *toolchain, const char *chosen, GError **err)
{
    if (chosen)
        return find_command(toolchain, chosen) ||
               fail(err, STATUS_ENVIRONMENT, "cannot find the C++ compiler '%s': " INSTALL_ADVICE,
                    chosen);
    return find_command(toolchain, "g++") || find_command(toolchain, "clang++") ||
           find_command(toolchain, "c++") ||
           fail(err, STATUS_ENVIRONMENT, "the simulator needs a C++ compiler: " INSTALL_ADVICE);
}

static void add_library_dir(struct toolchain *toolchain, const char *dir)
{
    g_autoptr(GArray) names = folder_list(dir);

    strings_add(&toolchain->library_dirs, dir);
    EACH (const char *, name, names)
        g_hash_table_add(toolchain->library_names, (char *)*name);
}

/* Reads what both compilers print for -v: a version line, and the folders that they search. */
static void read_self_description(struct toolchain *toolchain, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool in_search_list = false;

    for (char **line = lines; *line; line++) {
        if (!toolchain->version &&
            (g_str_has_prefix(*line, "gcc version ") || strstr(*line, "clang version "))) {
            toolchain->is_clang = !g_str_has_prefix(*line, "gcc");
            toolchain->version = intern(g_strstrip(*line));
        } else if (in_search_list && **line == ' ') {
            add_library_dir(toolchain, g_strstrip(*line));
        } else {
            in_search_list = g_str_has_prefix(*line, "#include <...>");
        }
    }
}

static bool probe_compiler(struct toolchain *toolchain, GError **err)
{
    g_autoptr(GArray) command = NULL;
    g_auto(ProcessResult) result = {0};

    words_add_all(&command, toolchain->command);
    words_add(&command, "-std=c++20", "-E", "-v", "-x", "c++", "/dev/null", NULL);
    if (!tool_run(command, "/", 60, &result, err))
        return false;
    read_self_description(toolchain, result.errors->str);
    if (result.exit_code != 0 || !toolchain->version)
        return fail(err, STATUS_ENVIRONMENT, "'%s' does not compile C++20: " INSTALL_ADVICE,
                    strings_join(toolchain->command, " "));
    return true;
}

static void choose_flags(struct toolchain *toolchain)
{
    for (const struct flag_row *row = flag_rows; row < flag_rows + G_N_ELEMENTS(flag_rows); row++) {
        g_auto(GStrv) flags = g_strsplit(row->flags, " ", -1);

        if (!(row->family & (toolchain->is_clang ? CLANG : GCC)))
            continue;
        for (char **flag = flags; *flag; flag++) {
            strings_add(&toolchain->flags[SIDE_KERNEL], *flag);
            if (!row->kernel_only)
                strings_add(&toolchain->flags[SIDE_HOST], *flag);
        }
    }
    strings_add(&toolchain->flags[SIDE_HOST], "-O0");
    /* Its `flatten` inlines only the first level of calls. */
    if (toolchain->is_clang)
        words_add(&toolchain->flatten_flags, "-mllvm", "-inline-threshold=100000", NULL);
    /* In C++17, libstdc++ brings std::string compiled. Our headers need concepts, which clang++ has
     * only in C++20. */
    if (!toolchain->is_clang)
        words_add(&toolchain->lean_flags, "-std=c++17", "-fconcepts", "-DOPTIM_LEAN_PRELUDE", NULL);
}

/* The headers' folder counts as well as their text, since precompiled headers remember it. */
static bool compute_identity(struct toolchain *toolchain, GError **err)
{
    g_autoptr(GArray) headers = folder_walk(toolchain->include_dir);
    g_autoptr(GString) facts = g_string_new(toolchain->version);
    struct stat program = {0};

    stat(*AT(toolchain->command, const char *, 0), &program);
    g_string_append_printf(facts, "\n%d %d %jd %jd\n", BUILD_FORMAT, toolchain->second != NULL,
                           (intmax_t)program.st_size, (intmax_t)program.st_mtime);
    g_string_append_printf(facts, "%s\n%s\n%s\n%s\n", strings_join(toolchain->command, "\n"),
                           strings_join(toolchain->library_dirs, "\n"), toolchain_flags(toolchain),
                           strings_join(toolchain->flags[SIDE_HOST], " "));
    g_string_append_printf(facts, "%s\n%s\n", strings_join(toolchain->flatten_flags, " "),
                           strings_join(toolchain->lean_flags, " "));
    EACH (const char *, header, headers) {
        g_autoptr(GBytes) text = file_read(path_join(toolchain->include_dir, *header), err);

        if (!text)
            return false;
        g_string_append_printf(facts, "%s %zu\n%s", *header, g_bytes_get_size(text),
                               (const char *)g_bytes_get_data(text, NULL));
    }
    toolchain->identity = digest_bytes(facts->str, facts->len);
    return true;
}

struct toolchain *toolchain_open(const char *compiler, GError **err)
{
    g_autoptr(Toolchain) toolchain = g_atomic_rc_box_new0(struct toolchain);
    const char *chosen = users_choice(compiler);

    toolchain->include_dir = paths_data("include");
    toolchain->library_names = g_hash_table_new(g_str_hash, g_str_equal);
    add_library_dir(toolchain, toolchain->include_dir);
    if (!find_compiler(toolchain, chosen, err) || !probe_compiler(toolchain, err))
        return NULL;
    if (!chosen && !toolchain->is_clang) {
        toolchain->second = g_new0(struct second_compiler, 1);
        g_mutex_init(&toolchain->second->lock);
    }
    choose_flags(toolchain);
    toolchain->vendor_names =
        vendor_names_load(path_join(toolchain->include_dir, "optim/vendor_names.txt"), err);
    if (!toolchain->vendor_names || !compute_identity(toolchain, err))
        return NULL;
    return g_steal_pointer(&toolchain);
}

struct toolchain *toolchain_share(struct toolchain *toolchain)
{
    return g_atomic_rc_box_acquire(toolchain);
}

const struct toolchain *toolchain_second(const struct toolchain *toolchain)
{
    struct second_compiler *second = toolchain->second;

    if (!second)
        return NULL;
    g_mutex_lock(&second->lock);
    if (!second->was_sought)
        second->toolchain = toolchain_open("clang++", NULL);
    second->was_sought = true;
    g_mutex_unlock(&second->lock);
    return second->toolchain;
}

static void toolchain_clear(void *data)
{
    struct toolchain *toolchain = data;

    if (toolchain->second) {
        toolchain_free(toolchain->second->toolchain);
        g_mutex_clear(&toolchain->second->lock);
        g_free(toolchain->second);
    }
    g_clear_pointer(&toolchain->command, g_array_unref);
    for (int side = 0; side < SIDE_COUNT; side++)
        g_clear_pointer(&toolchain->flags[side], g_array_unref);
    g_clear_pointer(&toolchain->flatten_flags, g_array_unref);
    g_clear_pointer(&toolchain->lean_flags, g_array_unref);
    g_array_unref(toolchain->library_dirs);
    g_hash_table_unref(toolchain->library_names);
    vendor_names_free(toolchain->vendor_names);
}

void toolchain_free(struct toolchain *toolchain)
{
    if (toolchain)
        g_atomic_rc_box_release_full(toolchain, toolchain_clear);
}

const char *toolchain_version(const struct toolchain *toolchain)
{
    return toolchain->version;
}

const char *toolchain_flags(const struct toolchain *toolchain)
{
    return strings_join(toolchain->flags[SIDE_KERNEL], " ");
}

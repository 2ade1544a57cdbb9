/* See block_counts.h. A block's call is pointed at a stub that adds the block's counts, or is
 * dropped if there are none. So no register needs saving.
 *
 * Loads, stores, moves and calls do not count: most of them serve the simulator's hooks. */
#include "simulator/driver/block_counts.h"

#include "simulator/arithmetic.h"
#include "simulator/driver/project_path.h"

#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK_HOOK "__sanitizer_cov_trace_pc"
#define NOT_ARITHMETIC ARITHMETIC_COUNT

/* The first row counts that has a beginning of the instruction. */
struct instruction_row {
    enum arithmetic kind;
    const char *beginnings; /* each ends with | */
};

static const struct instruction_row x86_rows[] = {
    /* A second jump for NaN, the masks that make a selection, and the sign of a float. */
    {NOT_ARITHMETIC, "jmp|jp|jnp|setp|setnp|andp|andnp|orp|xorp|"},
    {ARITHMETIC_DECISION, "j|cmov|set|mins|maxs|cmpeqs|cmplts|cmples|cmpneqs|cmpnlts|cmpnles|"},
    {ARITHMETIC_DIVISION, "div|idiv|sqrt|"},
    {ARITHMETIC_OPERATION,
     "add|sub|imul|mul|inc|dec|neg|not|and|or|xor|sal|sar|shl|shr|ro|lea|cvt|"},
    {0},
};

static const struct instruction_row arm_rows[] = {
    {ARITHMETIC_DECISION, "b.|beq|bne|bcs|bcc|bhs|blo|bmi|bpl|bhi|bls|bge|blt|bgt|ble|cbz|cbnz|tbz|"
                          "tbnz|cs|cinc|cinv|cneg|ccm|fccm|fcsel|fmin|fmax|"},
    {ARITHMETIC_DIVISION, "udiv|sdiv|fdiv|fsqrt|"},
    {ARITHMETIC_OPERATION, "fadd|fsub|fmul|fnmul|fcvt|scvtf|ucvtf|frint|"},
    {ARITHMETIC_OPERATION, "add|sub|mul|madd|msub|umul|smul|umadd|smadd|neg|mvn|and|bic|or|eor|lsl|"
                           "lsr|asr|ror|ubf|sbf|"},
    {0},
};

/* x86-64 clears a register by `xor` with itself, and makes the address of a member by `leaq`. */
static bool x86_is_upkeep(const char *instruction)
{
    const char *first = strchr(instruction, '%');
    const char *second = first ? strchr(first + 1, '%') : NULL;

    if (g_str_has_prefix(instruction, "xor"))
        return second && first[-1] != '(' && strncmp(first, second, strlen("%eax")) == 0;
    if (g_str_has_prefix(instruction, "leaq"))
        return !strstr(instruction, ",%");
    return strstr(instruction, ", %rsp") ||
           (strchr(instruction, '$') && strstr(instruction, "%rdi"));
}

static bool arm_is_upkeep(const char *instruction)
{
    return g_str_has_prefix(instruction, "add\tx0,") || strstr(instruction, "sp,") ||
           strstr(instruction, ":lo12:");
}

static const struct processor {
    const char *calls; /* beginnings, as above */
    const char *jumps;
    const struct instruction_row *rows;
    /* Whether an operation only tends the stack, or a hook's argument. */
    bool (*is_upkeep)(const char *instruction);
    const char *stub_begin; /* finds the counters */
    const char *stub_add;   /* of a count, at an offset */
} processors[] = {
    {"call|", "jmp|", x86_rows, x86_is_upkeep, "\tmovq optim_arithmetic@GOTPCREL(%rip), %rax\n",
     "\taddq $COUNT, OFFSET(%rax)\n"},
    {"bl\t|", "b\t|", arm_rows, arm_is_upkeep,
     "\tadrp x0, :got:optim_arithmetic\n\tldr x0, [x0, :got_lo12:optim_arithmetic]\n",
     "\tldr x1, [x0, OFFSET]\n\tldr x2, =COUNT\n\tadd x1, x1, x2\n\tstr x1, [x0, OFFSET]\n"},
};

struct pass {
    const struct processor *processor; /* NULL until the first block */
    GString *code;
    GString *stubs;
    GHashTable *stub_names;
    GHashTable *project_files; /* their numbers in .file and .loc */
    bool is_in_project;

    const char *hook; /* the call that began the block, or NULL outside one */
    GString *block;   /* all since then */
    unsigned counts[ARITHMETIC_COUNT];
};

static bool begins_with_any(const char *text, const char *beginnings)
{
    for (const char *end; (end = strchr(beginnings, '|')); beginnings = end + 1)
        if (*text == *beginnings && strncmp(text, beginnings, (size_t)(end - beginnings)) == 0)
            return true;
    return false;
}

static void count_instruction(struct pass *pass, const char *instruction)
{
    const struct instruction_row *row = pass->processor->rows;

    while (row->beginnings && !begins_with_any(instruction, row->beginnings))
        row++;
    if (!row->beginnings || row->kind == NOT_ARITHMETIC ||
        (row->kind == ARITHMETIC_OPERATION && pass->processor->is_upkeep(instruction)))
        return;
    pass->counts[row->kind]++;
}

static void replace_by_number(GString *text, const char *word, size_t number)
{
    g_autofree char *digits = g_strdup_printf("%zu", number);

    g_string_replace(text, word, digits, 0);
}

/* A time-out may strike here, so a stub can be unwound, and has no line of its own. */
static void write_stub(struct pass *pass, const char *name)
{
    g_string_append_printf(pass->stubs, "\t.p2align 4\n%s:\n\t.cfi_startproc\n%s", name,
                           pass->processor->stub_begin);
    for (size_t kind = 0; kind < ARITHMETIC_COUNT; kind++) {
        g_autoptr(GString) add = g_string_new(pass->processor->stub_add);

        replace_by_number(add, "COUNT", pass->counts[kind]);
        replace_by_number(add, "OFFSET", kind * sizeof *optim_arithmetic);
        if (pass->counts[kind])
            g_string_append(pass->stubs, add->str);
    }
    g_string_append(pass->stubs, "\tret\n\t.cfi_endproc\n");
}

/* Blocks with the same counts share a stub. */
static void call_stub(struct pass *pass)
{
    g_autoptr(GString) name = g_string_new(".Lcounts");

    for (int kind = 0; kind < ARITHMETIC_COUNT; kind++)
        g_string_append_printf(name, "_%u", pass->counts[kind]);
    if (g_hash_table_add(pass->stub_names, g_strdup(name->str)))
        write_stub(pass, name->str);
    g_string_append_printf(pass->code, "\t%.*s\t%s\n", (int)strcspn(pass->hook, " \t"), pass->hook,
                           name->str);
}

static void end_block(struct pass *pass)
{
    static const unsigned none[ARITHMETIC_COUNT];

    /* A jump to the hook is also its function's return, and has to stay. */
    if (pass->hook && (memcmp(pass->counts, none, sizeof none) != 0 ||
                       begins_with_any(pass->hook, pass->processor->jumps)))
        call_stub(pass);
    g_string_append_len(pass->code, pass->block->str, (gssize)pass->block->len);
    g_string_truncate(pass->block, 0);
    memset(pass->counts, 0, sizeof pass->counts);
    pass->hook = NULL;
}

static bool begin_block(struct pass *pass, const char *instruction)
{
    for (size_t i = 0; i < G_N_ELEMENTS(processors); i++)
        if (begins_with_any(instruction, processors[i].calls) ||
            begins_with_any(instruction, processors[i].jumps)) {
            end_block(pass);
            pass->processor = &processors[i];
            pass->hook = instruction;
            return true;
        }
    return false;
}

/* clang++ gives a file as a folder and a name, and may split the path anywhere. */
static bool names_project_file(const char *directive)
{
    g_autoptr(GString) path = g_string_new(directive);

    g_string_replace(path, "\" \"", "/", 0);
    return strstr(path->str, PROJECT_ALIAS) != NULL;
}

static gpointer file_number(const char *directive)
{
    return GINT_TO_POINTER(strtol(directive + strcspn(directive, " \t"), NULL, 10));
}

static void read_directive(struct pass *pass, const char *directive)
{
    if (begins_with_any(directive, ".loc |.loc\t|"))
        pass->is_in_project = g_hash_table_contains(pass->project_files, file_number(directive));
    else if (g_str_has_prefix(directive, ".file") && names_project_file(directive))
        g_hash_table_add(pass->project_files, file_number(directive));
    else if (g_str_has_prefix(directive, ".size"))
        end_block(pass);
}

/* AArch64 divides by zero without a signal. This raises the one that x86-64 would, so that the
 * fault is found on either. The divisor is the last operand. */
static void guard_division(struct pass *pass, const char *instruction)
{
    const char *divisor = strrchr(instruction, ',');

    if (divisor && begins_with_any(instruction, "sdiv\t|udiv\t|"))
        g_string_append_printf(pass->block, "\tcbnz\t%s, .+12\n\tmov\tw0, %d\n\tbl\traise\n",
                               divisor + 1 + strspn(divisor + 1, " "), SIGFPE);
}

static void read_line(struct pass *pass, const char *line)
{
    const char *words = line + strspn(line, " \t");

    if (*words == '.')
        read_directive(pass, words);
    else if (strstr(words, BLOCK_HOOK) && begin_block(pass, words))
        return;
    else if (words != line && pass->hook && pass->is_in_project)
        count_instruction(pass, words);
    guard_division(pass, words);
    g_string_append_c(g_string_append(pass->block, line), '\n');
}

char *block_counts_add(const char *assembly)
{
    g_autofree char *lines = g_strdup(assembly);
    g_autoptr(GString) stubs = g_string_new("\t.section .text.counts,\"ax\"\n");
    g_autoptr(GString) block = g_string_new(NULL);
    g_autoptr(GHashTable) stub_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) project_files = g_hash_table_new(NULL, NULL);
    struct pass pass = {.code = g_string_new(NULL),
                        .stubs = stubs,
                        .stub_names = stub_names,
                        .project_files = project_files,
                        .block = block};
    char *rest = NULL;

    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        read_line(&pass, line);
    end_block(&pass);
    return g_string_free(g_string_append(pass.code, stubs->str), false);
}

/* The inside of the model, and the stages that build it, in order:
 *
 *     lexer.c        bytes to tokens                 launch.c        launches
 *     preprocess.c   tokens to pieces                definitions.c   definitions and uses
 *     parse_*.c      pieces to a tree                live.c          what can run on Atlas A2
 *     declare.c      a symbol for each declaration   gaps.c          what could not be read
 *     resolve.c      names to symbols                doubts.c        what is not followed */
#pragma once

#include "checkers/source/model.h"

#include <stdint.h>
#include <string.h>

enum { SYNTAX_KIND_COUNT = SYNTAX_LAMBDA + 1 };

struct source_model {
    GPtrArray *blocks; /* the arena: files' texts, nodes, symbols, lists */
    char *spare;
    size_t spare_bytes;
    GStringChunk *words;
    GPtrArray *files;                    /* struct source_file */
    GPtrArray *nodes[SYNTAX_KIND_COUNT]; /* struct syntax */
    GPtrArray *symbols;                  /* struct symbol */
    GHashTable *symbols_by_name;         /* to a GPtrArray, in source order */
    GHashTable *calls_by_name;           /* likewise */
    GHashTable *live_calls_by_name;
    GArray *launches;
    GArray *gaps;   /* struct source_gap */
    bool has_entry; /* without one, every kernel function counts as reached */
    /* The words of those #if branches that were not read, and that a build may take, as for another
     * dtype. */
    GPtrArray *unread_words;
    GArray *unread_targets; /* struct unread_target */
};

/* A name that such a branch may write, call, instantiate or define. */
struct unread_target {
    const char *name;
    const struct source_file *file;
    size_t offset;
};

struct span_of_text {
    size_t start, end;
};

struct file_inside {
    struct source_file file;
    GArray *skipped;        /* struct span_of_text: what an #if leaves out */
    GArray *guesses;        /* size_t: the directives of each #if that could not be told */
    bool is_included;       /* by another file, though it is named like a source */
    bool is_for_other_chip; /* by its path */
};

static inline struct file_inside *file_inside(const struct source_file *file)
{
    return (struct file_inside *)file;
}

static inline bool files_share_side(const struct source_file *a, const struct source_file *b)
{
    return (a->is_host && b->is_host) || (a->is_kernel && b->is_kernel);
}

/* What the words around a type or a declared name say. */
enum trait {
    TRAIT_POINTER = 1 << 0,
    TRAIT_REFERENCE = 1 << 1,
    TRAIT_ARRAY = 1 << 2,
    TRAIT_CONST = 1 << 3,
    TRAIT_GM = 1 << 4,
    TRAIT_DEVICE = 1 << 5,
    TRAIT_ENTRY = 1 << 6,
    TRAIT_TYPENAME = 1 << 7, /* a template parameter that is a type */
    TRAIT_THIS = 1 << 8,     /* a name written "this->name" */
    TRAIT_TILING = 1 << 9,   /* a BEGIN_TILING_DATA_DEF class */
    TRAIT_STATIC = 1 << 10,
    TRAIT_VIRTUAL = 1 << 11,
};

/* Every node and symbol is the first member of one of these. */
struct syntax_inside {
    struct syntax syntax;
    size_t first_piece;
    size_t last_order; /* of the last node below it */
    int height;
    unsigned traits;
    bool is_dead;
};

struct symbol_inside {
    struct symbol symbol;
    const struct syntax *scope;     /* the block or function outside which it is invisible */
    const struct syntax *prototype; /* a function's other declaration, with the default values */
    bool is_ambiguous;              /* a function whose calls may mean an overload or an override */
    bool may_be_real;               /* a type parameter that may be a floating-point type */
    bool is_unordered;              /* a local whose value a use may get from further down */
    bool runs_on_device;            /* a function that an entry leads to */
    GPtrArray *uses;
};

static inline struct syntax_inside *inside(const struct syntax *node)
{
    return (struct syntax_inside *)node;
}

static inline struct symbol_inside *symbol_inside(const struct symbol *symbol)
{
    return (struct symbol_inside *)symbol;
}

/* Equal strings; NULL equals nothing. */
static inline bool same(const char *a, const char *b)
{
    return a && b && a[0] == b[0] && strcmp(a, b) == 0;
}

/* Is `word` one of the space-separated `words`? */
bool is_among(const char *word, const char *words);

/* store.c */
void *model_allocate(struct source_model *model, size_t size); /* zeroed */
void *model_copy(struct source_model *model, const void *data, size_t size);
const char *model_word(struct source_model *model, const char *text);
void index_add(GHashTable *index, const char *name, const void *item);
struct syntax_list list_of(const GPtrArray *nodes);

/* lexer.c. Fills the file's tokens; a TOKEN_END follows the last. */
void lex_file(struct source_model *model, struct source_file *file);

/* preprocess.c. Gives each file its tree. The defines are a recipe's. */
void read_files(struct source_model *model, const GArray *host_defines,
                const GArray *kernel_defines);

/* syntax.c. The first token at or after `offset`; the TOKEN_END if there is none. */
const struct token *token_from(const struct source_file *file, size_t offset);

/* layout.c. Where the line that holds `offset` starts; after a byte-order mark. */
size_t line_start(const struct source_file *file, size_t offset);
bool starts_its_line(const struct syntax *node);
/* Where the line's text ends, if only blanks and comments follow `offset` on it; else `offset`. */
size_t after_comments(const struct source_file *file, size_t offset);

/* wrap.c. Breaks the overlong lines of `content` that `file` does not have. */
void wrap_new_lines(const struct source_file *file, GString *content);

/* declare.c */
struct symbol *symbol_new(struct source_model *model, enum symbol_kind kind,
                          const struct syntax *declaration);
void declare_symbols(struct source_model *model);

/* lookup.c */
const GPtrArray *symbols_named(const struct source_model *model, const char *name); /* never NULL */
/* What a SYNTAX_NAME or SYNTAX_TYPE stands for. */
const struct symbol *lookup_name(const struct syntax *node);
/* The class that the last part of `node`'s qualifier names. */
const struct symbol *lookup_qualifier(const struct syntax *node);
/* Another global that is as likely to be meant as the one that `node` has got; or NULL. */
const struct symbol *lookup_rival(const struct syntax *node);
/* The field of a tiling struct that `name` most probably means at `node`. */
const struct symbol *lookup_tiling_field(const struct syntax *node, const char *name);
bool is_tiling_class(const struct symbol *symbol);
/* Could a call that finds `function` by name mean `other`, and pass it `count` arguments? */
bool is_overload_for(const struct symbol *function, const struct symbol *other, size_t count);
const struct symbol *lookup_overload(const struct symbol *function, size_t count);

/* type.c */
struct type type_of_declaration(const struct syntax *declaration);
bool is_scalar_type_name(const char *name);
/* The operator's class that a type is, or NULL. */
const struct symbol *type_class(struct type type);

/* resolve.c */
void resolve_names(struct source_model *model);
/* The tiling field that a call like "tiling.set_x(1)" names after `prefix`, or NULL. */
const struct symbol *accessed_field(const struct syntax *call, const char *prefix);

/* launch.c */
void find_launches(struct source_model *model);

/* definitions.c. Both take NULL for a symbol. */
void symbol_define(const struct symbol *symbol, enum definition_kind kind, const struct syntax *at,
                   const struct syntax *value);
void symbol_use(const struct symbol *symbol, const struct syntax *node);
void pass_arguments(const struct symbol *function, const struct syntax *at,
                    struct syntax_list arguments);
void find_definitions(struct source_model *model);

/* doubts.c. Adds the definitions and uses that code may hold which the model cannot follow. */
void find_doubts(struct source_model *model);

/* live.c. Marks dead code, and takes it out of the nodes, launches and definitions. */
void find_live_code(struct source_model *model);

/* chips.c. Is the condition always true, or always false, on Atlas A2? */
bool condition_is_settled(const struct syntax *condition, bool *holds);

/* gaps.c */
void gap_add(const struct source_file *file, int line, struct text why);
void find_gaps(struct source_model *model);
/* For a whole operator: the parts of its kernel that are in none of its files. */
void find_missing_code(struct source_model *model);

/* flow.c */
/* The variable that a name, a member or a tiling getter reads; else NULL. */
const struct symbol *symbol_read_by(const struct syntax *use);
/* Has `statement` always run, since its scope was entered, when `use` is reached? */
bool always_precedes(const struct syntax *statement, const struct syntax *use);
/* The values (struct syntax) that a call of one of the operator's functions may return. */
GPtrArray *returned_values(const struct syntax *call);

/* arithmetic.c. Each fails on what is no integer, divides by zero or overflows. */
bool integer_parse(const char *spelling, int64_t *value);
bool integer_unary(const char *sign, int64_t operand, int64_t *result);
bool integer_binary(const char *sign, int64_t left, int64_t right, int64_t *result);

/* The syntax tree, and ways to walk it. Everything is borrowed from the model and never changes.
 *
 * - Parentheses leave no node: "(a + b)" is the node of "a + b".
 * - "this->x" is a SYNTAX_NAME, just as "x" is.
 * - #if branches are read as for Atlas A2. Of branches that cannot be told apart, the first counts.
 * - A #define of a number or a bracketed expression is a constant (SYNTAX_MACRO). The operator's
 *   other macros are expanded; those of the framework, like TORCH_CHECK, are calls.
 * - What is not understood is a SYNTAX_UNKNOWN. No tree is deeper than SYNTAX_MAX_DEPTH, so
 *   recursion over one is safe.
 *
 * Every function here takes NULL for a node, and then yields NULL, false or nothing. */
#pragma once

#include "base/error.h"
#include "checkers/source/token.h"

enum { SYNTAX_MAX_DEPTH = 400 };

/* Each comment names the fields of struct syntax that the kind uses; [these] may be absent. */
enum syntax_kind {
    SYNTAX_UNKNOWN,

    SYNTAX_FILE,      /* children */
    SYNTAX_NAMESPACE, /* [name], children; also extern "C" { } */
    SYNTAX_CLASS,     /* [name], symbol, template_arguments (its parameters), arguments (its bases),
                       * children; also a BEGIN_TILING_DATA_DEF block */
    SYNTAX_ENUM,      /* [name], arguments (SYNTAX_VARIABLE) */
    SYNTAX_FUNCTION,  /* name, symbol, [qualifier], [left] (result type), template_arguments and
                       * arguments (its parameters: SYNTAX_VARIABLE), [init] (a SYNTAX_LIST of
                       * member initialisers, each a SYNTAX_ASSIGN), [body] */
    SYNTAX_ALIAS,     /* name, symbol, left (SYNTAX_TYPE): using or typedef */
    SYNTAX_MACRO,     /* name, symbol, right: a #define that is a constant */
    SYNTAX_VARIABLE,  /* [name], symbol, [left] (a parameter's type), [right] (initial or default
                       * value; a SYNTAX_LIST for "T x(a, b)" and "T x{a, b}"), arguments (array
                       * bounds) */
    SYNTAX_TYPE,      /* name, [qualifier], template_arguments, [symbol]; see syntax_type() */

    /* Statements. Their ranges include the semicolon. */
    SYNTAX_DECLARATION, /* left (SYNTAX_TYPE), arguments (SYNTAX_VARIABLE); also in files and
                         * classes, and for GET_TILING_DATA */
    SYNTAX_BLOCK,       /* children */
    SYNTAX_STATEMENT,   /* [left]: an expression, or nothing, and its semicolon */
    SYNTAX_IF,          /* [init], condition, body, [otherwise] */
    SYNTAX_FOR,         /* [init] (a statement), [condition], [step], body */
    SYNTAX_RANGE_FOR,   /* init (SYNTAX_DECLARATION), right (the range), body */
    SYNTAX_WHILE,       /* condition, body */
    SYNTAX_DO,          /* body, condition */
    SYNTAX_SWITCH,      /* condition, body */
    SYNTAX_LABEL,       /* name ("case", "default" or the label), [left] */
    SYNTAX_RETURN,      /* [left] */
    SYNTAX_JUMP,        /* name: "break", "continue" or "goto" */

    /* Expressions. */
    SYNTAX_LITERAL,     /* name (its spelling): a number, string, character, true, false, nullptr */
    SYNTAX_NAME,        /* name, [qualifier], [symbol], template_arguments */
    SYNTAX_MEMBER,      /* left "." or "->" name, [symbol], template_arguments */
    SYNTAX_CALL,        /* left (the callee), arguments; and, from the callee: name, [qualifier],
                         * [receiver], template_arguments, [symbol] (a function of the operator).
                         * [init] is the SYNTAX_LIST between "<<<" and ">>>" */
    SYNTAX_INDEX,       /* left "[" right "]" */
    SYNTAX_UNARY,       /* name (the operator), left; also "x++", "new", "delete", "throw", "..." */
    SYNTAX_BINARY,      /* left name right; also the comma */
    SYNTAX_ASSIGN,      /* left name right: "=", "+=", ... */
    SYNTAX_CONDITIONAL, /* condition "?" left ":" right */
    SYNTAX_CAST,        /* left (SYNTAX_TYPE), right: "(T)x", "static_cast<T>(x)", "uint32_t(x)" */
    SYNTAX_SIZEOF,      /* left: a type or an expression */
    SYNTAX_LIST,        /* [left] (the type in "T{a, b}"), arguments */
    SYNTAX_LAMBDA,      /* arguments (SYNTAX_VARIABLE), body */
};

struct syntax_list {
    const struct syntax *const *items;
    size_t count;
};

struct syntax {
    enum syntax_kind kind;
    const struct source_file *file;
    size_t start, end; /* bytes */
    int line, last_line;
    /* It is part of a macro's expansion and has no text of its own: its range is the whole macro
     * call's, and it cannot be edited. A macro's arguments do have their own text. */
    bool in_macro;

    const struct syntax *parent;
    struct syntax_list children; /* every node directly below it, in source order */
    size_t position;             /* among its parent's children */
    size_t order;                /* in a walk of the whole model, parents first */

    const char *name;      /* the last part: "Add" in "AscendC::Add". Not interned */
    const char *qualifier; /* the parts before it: "AscendC", "AscendC::TPosition" */
    const struct symbol *symbol;
    const struct syntax *left, *right;
    const struct syntax *receiver; /* "q" in "q.EnQue(x)"; NULL in "f(x)" and "this->f(x)" */
    const struct syntax *init, *condition, *step, *body, *otherwise;
    struct syntax_list arguments;
    struct syntax_list template_arguments; /* each a SYNTAX_TYPE or an expression */
};

/* Walks `root` and everything below it, parents first, in source order. */
#define EACH_NODE(node, root)                                                                      \
    for (const struct syntax *node##_root = (root), *node = node##_root; node;                     \
         node = syntax_next(node, node##_root))
/* One step of that walk; NULL at its end. */
const struct syntax *syntax_next(const struct syntax *node, const struct syntax *root);
/* The same, but passes over what is below `node`. */
const struct syntax *syntax_skip(const struct syntax *node, const struct syntax *root);

/* Has it this kind and, unless `name` is NULL, this name? syntax_is(e, SYNTAX_BINARY, "/") */
bool syntax_is(const struct syntax *node, enum syntax_kind kind, const char *name);
bool syntax_is_loop(const struct syntax *node); /* "do { } while (0)" is none */
bool syntax_is_expression(const struct syntax *node);
/* The argument at `index`, or NULL. */
const struct syntax *syntax_argument(const struct syntax *node, size_t index);
/* The expression without the casts around it. */
const struct syntax *syntax_uncast(const struct syntax *node);
/* The variable, member or parameter that a tensor or pointer expression is a view of: "x" for
 * "x", "x[i]", "x.ReinterpretCast<T>()", "x.Get<T>()", "(T *)x + n", "&x" and "*x". */
const struct symbol *syntax_base_symbol(const struct syntax *node);

/* The nearest node of that kind above `node`. */
const struct syntax *syntax_enclosing(const struct syntax *node, enum syntax_kind kind);
/* The nearest loop of the same function that repeats `node`; a for's init is not repeated. */
const struct syntax *syntax_enclosing_loop(const struct syntax *node);
/* The same, or else the nearest loop around a call that leads to `node`'s function. */
const struct syntax *syntax_repeating_loop(const struct syntax *node);
/* The statement or declaration that `node` is, or is part of. */
const struct syntax *syntax_statement(const struct syntax *node);
bool syntax_contains(const struct syntax *root, const struct syntax *node); /* or is it */
bool syntax_mentions(const struct syntax *root, const struct symbol *symbol);
/* Can it run on Atlas A2? Not in a function that nothing leads to, or in a branch that is for
 * another chip. A tree and a symbol's uses hold dead code too; the lists of model.h and definitions
 * do not. */
bool syntax_is_live(const struct syntax *node);
/* Does it run on the device? Its function says so, else its file. */
bool syntax_is_kernel(const struct syntax *node);

/* The calls below `root` (const struct syntax *), in source order; with `follow`, also those of
 * the operator's functions that they lead to, each once. A NULL `name` means all. */
GPtrArray *syntax_calls(const struct syntax *root, const char *name, bool follow);

/* The same shape with the same symbols, whatever the spacing, parentheses and "this->". */
bool syntax_equal(const struct syntax *a, const struct syntax *b);

struct location syntax_location(const struct syntax *node);
/* Its bytes as written, interned: for edits. */
const char *syntax_text(const struct syntax *node);
/* The same, in parentheses if an operator next to it could split it. */
const char *syntax_operand_text(const struct syntax *node);
/* One line of valid UTF-8 without comments, cut if long, interned: for messages. */
const char *syntax_summary(const struct syntax *node);

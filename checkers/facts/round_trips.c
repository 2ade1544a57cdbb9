/* Walks the kernel in the order in which it runs, into the operator's own functions. */
#include "checkers/facts/round_trips.h"

#include "checkers/facts/addresses.h"
#include "checkers/facts/loops.h"
#include "checkers/source/flow.h"

enum { MAX_CALLS = 8, MAX_DEPTH = 24, MAX_NODES = 200000 };

/* The calls that lead to a place, the outermost first. */
struct path {
    const struct syntax *calls[MAX_CALLS];
    int count;
};

/* An expression, as it is reached through the first `count` calls of a path. */
struct term {
    const struct syntax *node;
    const struct path *path;
    int count;
};

struct stored {
    const struct gm_copy *copy; /* NULL once its place in GM may be another, or hold other values */
    struct path path;
};

struct walk {
    const GArray *copies;
    struct path path;
    GArray *stores; /* struct stored, on the way here */
    guint first;    /* of those, the first in this turn of the innermost loop */
    bool is_atomic;
    int nodes;
    GArray *trips;
};

/* Through casts, parameters, and locals that are set once. */
static struct term resolved(struct term term)
{
    for (int hops = 0; hops < MAX_DEPTH; hops++) {
        term.node = syntax_uncast(term.node);

        const struct symbol *name = term.node->kind == SYNTAX_NAME ? term.node->symbol : NULL;
        const struct syntax *argument =
            term.count ? argument_for(name, term.path->calls[term.count - 1]) : NULL;

        if (argument) {
            term.node = argument;
            term.count--;
        } else if (name && name->kind == SYMBOL_LOCAL && LENGTH(name->definitions) == 1 &&
                   name->declaration->right) {
            term.node = name->declaration->right;
        } else {
            break;
        }
    }
    return term;
}

static bool is_same_value(struct term a, struct term b, int depth)
{
    if (!a.node || !b.node || depth > MAX_CALLS)
        return false;
    a = resolved(a);
    b = resolved(b);
    if (a.node->kind != b.node->kind)
        return false;
    if (a.node->kind == SYNTAX_NAME && a.node->symbol)
        return is_same_global(a.node->symbol, b.node->symbol);
    if (a.node->kind == SYNTAX_SIZEOF)
        return syntax_equal(a.node, b.node);
    if (g_strcmp0(a.node->name, b.node->name) || a.node->children.count != b.node->children.count)
        return false;
    for (size_t i = 0; i < a.node->children.count; i++)
        if (!is_same_value((struct term){a.node->children.items[i], a.path, a.count},
                           (struct term){b.node->children.items[i], b.path, b.count}, depth + 1))
            return false;
    return true;
}

static bool loads_back(const struct walk *walk, const struct stored *store,
                       const struct gm_copy *load)
{
    const struct path *there = &store->path, *here = &walk->path;

    return store->copy &&
           is_same_value((struct term){store->copy->global, there, there->count},
                         (struct term){load->global, here, here->count}, 0) &&
           is_same_value((struct term){gm_copy_length(store->copy), there, there->count},
                         (struct term){gm_copy_length(load), here, here->count}, 0);
}

static void meet_copy(struct walk *walk, const struct gm_copy *copy)
{
    if (!copy->is_load) {
        if (!walk->is_atomic)
            g_array_append_val(walk->stores, ((struct stored){copy, walk->path}));
        return;
    }
    EACH (const struct round_trip, trip, walk->trips)
        if (trip->load == copy)
            return;
    for (guint i = walk->stores->len; i-- > walk->first;) {
        const struct stored *store = AT(walk->stores, struct stored, i);

        if (loads_back(walk, store, copy)) {
            APPEND(&walk->trips, (&(struct round_trip){store->copy, copy}));
            return;
        }
    }
}

/* Those whose address follows `changed`; without one, all. */
static void forget_stores(struct walk *walk, const struct symbol *changed)
{
    EACH (struct stored, store, walk->stores)
        if (store->copy && (!changed || flow_from_symbol(store->copy->global, changed)))
            store->copy = NULL;
}

static void visit(struct walk *walk, const struct syntax *node);

static void visit_call(struct walk *walk, const struct syntax *call)
{
    if (call->symbol && walk->path.count < MAX_CALLS) {
        walk->path.calls[walk->path.count++] = call;
        visit(walk, call->symbol->declaration->body);
        walk->path.count--;
    } else if (call->symbol || is_api_call(call, CORE_WAITS " " CORE_SIGNALS " SetGlobalBuffer")) {
        forget_stores(walk, NULL);
    } else if (is_api_call(call, ATOMIC_MODES)) {
        walk->is_atomic = true;
        forget_stores(walk, NULL);
    } else if (is_api_call(call, ATOMIC_ENDS)) {
        walk->is_atomic = false;
    } else if (is_api_call(call, "DataCopy DataCopyPad")) {
        EACH (const struct gm_copy, copy, walk->copies)
            if (copy->call == call)
                meet_copy(walk, copy);
    }
}

/* What a branch or a loop stores is not sure after it, and a loop of copies needs the UB. */
static void visit(struct walk *walk, const struct syntax *node)
{
    if (!node || ++walk->nodes > MAX_NODES)
        return;

    guint first = walk->first, stored = walk->stores->len;
    bool branches = node->kind == SYNTAX_IF || node->kind == SYNTAX_SWITCH || syntax_is_loop(node);

    if (syntax_is_loop(node))
        walk->first = stored;
    for (size_t i = 0; i < node->children.count; i++) {
        visit(walk, node->children.items[i]);
        if (branches)
            g_array_set_size(walk->stores, stored);
    }
    walk->first = first;
    if (syntax_is_loop(node) && stored && loop_copies(node))
        forget_stores(walk, NULL);
    if (node->kind == SYNTAX_CALL)
        visit_call(walk, node);
    else if (node->kind == SYNTAX_LABEL)
        forget_stores(walk, NULL);
    else if ((node->kind == SYNTAX_ASSIGN || name_is_in(node->name, "++ --")) &&
             syntax_base_symbol(node->left))
        forget_stores(walk, syntax_base_symbol(node->left));
}

GArray *round_trips(const struct source_model *source, const GArray *copies)
{
    struct syntax_list functions = source_nodes(source, SYNTAX_FUNCTION);
    g_autoptr(GArray) stores = g_array_new(FALSE, FALSE, sizeof(struct stored));
    struct walk walk = {.copies = copies, .stores = stores};

    for (size_t i = 0; i < functions.count; i++) {
        const struct symbol *function = functions.items[i]->symbol;

        if (!function || !function->is_device || (!function->is_entry && function->uses.count))
            continue;
        g_array_set_size(stores, 0);
        walk.is_atomic = false;
        visit(&walk, functions.items[i]->body);
    }
    return walk.trips;
}

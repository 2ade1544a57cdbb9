#include "orchestrator/gate/stage.h"

#include "base/memo.h"
#include "orchestrator/gate/identity.h"

/* Tensors that are made faster than this are made again rather than kept. */
#define KEPT_BELOW_BYTES_PER_SECOND 32e6

/* A stage that was recalled. */
struct debt {
    struct stage stage;
    const char *key;
    struct sample_set before; /* a copy, in the same folder */
    const char *promise;      /* the digest of the samples that were recalled */
};

struct backlog {
    GMutex lock;
    GArray *debts; /* struct debt, in the order of their stages */
    guint paid;
    GError *error; /* why the next cannot be */
};

/* What is remembered of a stage. */
struct product {
    GArray *samples;
    double seconds;
};
static const struct field product_fields[] = {
    FIELD_LIST(struct product, samples, RECORD, &sample_type),
    FIELD(struct product, seconds, DOUBLE, NULL),
};
static const struct record_type product_type = RECORD_TYPE(struct product, product_fields);

static const char *digest_samples(const struct sample_set *set)
{
    return record_digest(&product_type, &(struct product){set->samples, 0}, set->folder);
}

/* How long a patient call may take is left out: no time-out is remembered. */
const char *identity_of_set(const struct sample_set *set)
{
    EACH (const struct sample, sample, set->samples)
        if (!sample->origin)
            return NULL;
    if (set->timing.trace_folder)
        return NULL;
    return MEMO_KEY(record_digest(&sample_set_type, set, set->folder),
                    set->patience_s > 0 ? "patient" : "");
}

static const char *identity_of_maker(const struct stage *stage)
{
    return stage->build ? identity_of_calls(stage->session, stage->build)
                        : identity_of_values(stage->session);
}

static const char *stage_key(const struct stage *stage, const struct sample_set *set)
{
    return MEMO_KEY(stage->name, identity_of_maker(stage),
                    stage->build ? identity_of_set(set) : digest_samples(set),
                    internf("%zu %d", stage->first, set->is_hollow));
}

static void set_origin(struct sample_set *set, size_t first, const char *key)
{
    for (size_t i = first; i < LENGTH(set->samples); i++)
        AT(set->samples, struct sample, i)->origin = key;
}

/* The tensors whose elements later stages and trials read (struct tensor, borrowed). */
static GArray *tensors_needed(const struct sample_set *set)
{
    GArray *tensors = NULL;

    EACH (const struct sample, sample, set->samples) {
        g_autoptr(GArray) arguments = values_tensors(sample->call.arguments);
        const GArray *lists[] = {arguments, sample->expected, sample->shadows};

        for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
            EACH (const struct tensor, tensor, lists[i])
                if (tensor->path)
                    APPEND(&tensors, tensor);
    }
    return tensors;
}

/* The files that a stage added (strings), and their size. */
static GArray *files_added(const struct sample_set *before, const struct sample_set *after,
                           size_t *bytes)
{
    g_autoptr(GArray) old = tensors_needed(before);
    g_autoptr(GArray) all = tensors_needed(after);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GArray *paths = NULL;

    EACH (const struct tensor, tensor, old)
        g_hash_table_add(seen, (char *)tensor->path);
    EACH (const struct tensor, tensor, all)
        if (g_hash_table_add(seen, (char *)tensor->path)) {
            strings_add(&paths, tensor->path);
            *bytes += tensor_bytes(tensor);
        }
    return paths;
}

static void remember(const char *key, const struct sample_set *before,
                     const struct sample_set *after, double seconds)
{
    size_t bytes = 0;
    g_autoptr(GArray) paths = files_added(before, after, &bytes);

    memo_keep(key, &product_type, &(struct product){after->samples, seconds}, after->folder);
    if (paths && bytes < MEMO_LARGEST_BYTES &&
        (double)bytes < seconds * KEPT_BELOW_BYTES_PER_SECOND)
        memo_keep_files(MEMO_KEY("files", key), paths, after->folder);
}

static bool take(const struct debt *debt, struct sample_set *set, GError **err)
{
    const struct stage *stage = &debt->stage;
    bool is_chancy = false;

    if (stage->build && !stages_catch_up(set, err))
        return false;
    gint64 start = g_get_monotonic_time();

    if (!stage->take(stage, set, &is_chancy, err))
        return false;
    double seconds = (double)(g_get_monotonic_time() - start) / 1e6;
    /* Only its work may have shown that the maker cannot be trusted to repeat it. */
    bool is_kept = debt->key && !is_chancy && stage_key(stage, &debt->before) == debt->key;

    set->seconds += seconds;
    set_origin(set, stage->first, is_kept ? debt->key : NULL);
    if (is_kept)
        remember(debt->key, &debt->before, set, seconds);
    return true;
}

/* Each sample stays where it is, and keeps its case: the caller may be pointing at them. */
static void adopt(struct sample_set *set, size_t first, const struct product *product)
{
    for (size_t i = first; i < LENGTH(set->samples); i++) {
        struct sample *sample = AT(set->samples, struct sample, i), old = *sample;
        struct sample *recalled = AT(product->samples, struct sample, i);

        *sample = *recalled;
        sample->spec = old.spec;
        old.spec = recalled->spec;
        *recalled = old;
    }
    set->seconds += product->seconds;
}

/* Takes over the debt's copy of the set, if the stage has any files to make. */
static void owe(struct sample_set *set, struct debt *debt)
{
    g_autoptr(GArray) paths = files_added(&debt->before, set, &(size_t){0});

    if (!paths)
        return;
    if (!set->backlog) {
        set->backlog = g_new0(struct backlog, 1);
        g_mutex_init(&set->backlog->lock);
    }
    debt->promise = record_digest(&sample_set_type, set, set->folder);
    APPEND(&set->backlog->debts, debt);
    debt->before = (struct sample_set){0};
}

bool stage_pass(const struct stage *stage, struct sample_set *set, GError **err)
{
    if (!set->folder && !(set->folder = session_folder(stage->session, err)))
        return false;
    struct debt debt = {.stage = *stage, .key = stage_key(stage, set)};
    struct product product = {0};
    bool done = true;

    record_copy(&sample_set_type, &debt.before, set);
    debt.before.backlog = NULL;
    if (memo_recall(debt.key, &product_type, &product, set->folder)) {
        adopt(set, stage->first, &product);
        owe(set, &debt);
    } else {
        done = take(&debt, set, err);
    }
    record_clear(&product_type, &product);
    record_clear(&sample_set_type, &debt.before);
    return done;
}

static bool pay(struct debt *debt, GError **err)
{
    const struct stage *stage = &debt->stage;
    struct sample_set *set = &debt->before;
    const char *maker = identity_of_maker(stage);

    if (memo_recall_files(MEMO_KEY("files", debt->key), set->folder))
        return true;
    if (!stage->take(stage, set, &(bool){false}, err))
        return false;
    set_origin(set, stage->first, debt->key);
    if (record_digest(&sample_set_type, set, set->folder) == debt->promise &&
        identity_of_maker(stage) == maker)
        return true;
    identity_revoke(maker);
    return fail(err, STATUS_ENVIRONMENT,
                "the %s does not do what it did in an earlier run, so the cache is no longer used "
                "for it. Run again",
                stage->build ? "baseline" : "reference");
}

bool stages_catch_up(const struct sample_set *set, GError **err)
{
    struct backlog *backlog = set->backlog;

    if (!backlog)
        return true;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&backlog->lock);

    while (!backlog->error && backlog->paid < LENGTH(backlog->debts))
        pay(AT(backlog->debts, struct debt, backlog->paid++), &backlog->error);
    if (backlog->error)
        g_propagate_error(err, g_error_copy(backlog->error));
    return !backlog->error;
}

void backlog_free(struct backlog *backlog)
{
    if (!backlog)
        return;
    EACH (struct debt, debt, backlog->debts)
        record_clear(&sample_set_type, &debt->before);
    g_array_unref(backlog->debts);
    g_clear_error(&backlog->error);
    g_mutex_clear(&backlog->lock);
    g_free(backlog);
}

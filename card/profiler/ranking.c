/* Totals only grow, so a name that ends among the leaders enters them at its last addition at the
 * latest, while its spelling is at hand. */
#include "card/profiler/ranking.h"

#include "base/array.h"
#include "base/random.h"

#include <limits.h>
#include <string.h>

G_STATIC_ASSERT(sizeof(gpointer) >= sizeof(uint64_t)); /* a hash serves as a table's key */

struct ranking {
    GHashTable *ids;    /* of a name's hash: its id + 1 */
    GArray *totals;     /* struct totals, by id */
    GArray *leaders;    /* struct leader */
    GByteArray *places; /* by id: its place among the leaders + 1, or 0 */
    guint room;
    int64_t floor_ps; /* no leader's total is below it; -1 while there is room */
};

uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    return random_next(&(struct random){hash ^ word});
}

uint64_t name_hash(const char *name)
{
    size_t left = strlen(name);
    uint64_t hash = hash_mix(0, left), word = 0;

    for (; left >= sizeof word; left -= sizeof word, name += sizeof word) {
        memcpy(&word, name, sizeof word);
        hash = hash_mix(hash, word);
    }
    for (word = 0; *name; name++)
        word = word << CHAR_BIT | (unsigned char)*name;
    return hash_mix(hash, word);
}

static void leader_clear(void *data)
{
    struct leader *leader = data;

    g_free(leader->name);
    g_free(leader->type);
    g_free(leader->core);
    g_free(leader->shapes);
}

struct ranking *ranking_new(guint8 leaders)
{
    struct ranking ranking = {
        .ids = g_hash_table_new(NULL, NULL),
        .totals = g_array_new(FALSE, TRUE, sizeof(struct totals)),
        .leaders = g_array_new(FALSE, TRUE, sizeof(struct leader)),
        .places = g_byte_array_new(),
        .room = leaders,
        .floor_ps = -1,
    };

    g_array_set_clear_func(ranking.leaders, leader_clear);
    return g_memdup2(&ranking, sizeof ranking);
}

void ranking_free(struct ranking *ranking)
{
    g_clear_pointer(&ranking->ids, g_hash_table_unref);
    g_clear_pointer(&ranking->totals, g_array_unref);
    g_array_unref(ranking->leaders);
    g_byte_array_unref(ranking->places);
    g_free(ranking);
}

static guint id_of(struct ranking *ranking, const char *name)
{
    gpointer key = GSIZE_TO_POINTER(name_hash(name));
    guint found = GPOINTER_TO_UINT(g_hash_table_lookup(ranking->ids, key));

    if (found)
        return found - 1;
    g_array_append_val(ranking->totals, ((struct totals){.longest_ps = -1}));
    g_byte_array_append(ranking->places, &(guint8){0}, 1);
    g_hash_table_insert(ranking->ids, key, GUINT_TO_POINTER(ranking_size(ranking)));
    return ranking_size(ranking) - 1;
}

static int64_t total_of(const struct ranking *ranking, guint id)
{
    return AT(ranking->totals, struct totals, id)->total_ps;
}

/* An empty place among the leaders, from 1, if `id` has earned one; else 0. */
static guint make_way(struct ranking *ranking, guint id)
{
    struct leader *last = NULL;

    if (ranking->leaders->len < ranking->room)
        return g_array_set_size(ranking->leaders, ranking->leaders->len + 1)->len;
    EACH (struct leader, leader, ranking->leaders)
        if (!last || total_of(ranking, leader->id) < ranking->floor_ps) {
            last = leader;
            ranking->floor_ps = total_of(ranking, leader->id);
        }
    if (!last || total_of(ranking, id) <= ranking->floor_ps)
        return 0;
    guint place = ranking->places->data[last->id];

    ranking->places->data[last->id] = 0;
    leader_clear(last);
    return place;
}

static void lead(struct ranking *ranking, guint id, const char *name,
                 const struct launch_row *example, int64_t added_ps)
{
    guint8 *place = &ranking->places->data[id];
    bool is_new = !*place;

    if (is_new && !(*place = (guint8)make_way(ranking, id)))
        return;
    struct leader *leader = AT(ranking->leaders, struct leader, *place - 1);

    if (is_new)
        *leader = (struct leader){id, g_strdup(name), g_strdup(example->type),
                                  .shapes = g_strdup(example->shapes), .core_ps = -1};
    /* A name can run on several kinds of core, and the order of rows must not choose. */
    if (added_ps > leader->core_ps) {
        g_free(leader->core);
        leader->core = g_strdup(example->core);
        leader->core_ps = added_ps;
    }
}

guint ranking_add(struct ranking *ranking, const char *name, const struct launch_row *example,
                  struct totals more)
{
    guint id = id_of(ranking, name);
    struct totals *totals = AT(ranking->totals, struct totals, id);

    totals->launches += more.launches;
    totals->total_ps += more.total_ps;
    totals->longest_ps = MAX(totals->longest_ps, more.longest_ps);
    if (totals->total_ps > ranking->floor_ps)
        lead(ranking, id, name, example, more.total_ps);
    return id;
}

guint ranking_size(const struct ranking *ranking)
{
    return ranking->places->len;
}

int ranking_place(const struct ranking *ranking, guint id)
{
    return ranking->places->data[id] - 1;
}

static int by_total(const void *left, const void *right)
{
    const struct leader *a = left, *b = right;

    if (a->totals.total_ps == b->totals.total_ps)
        return strcmp(a->name, b->name);
    return a->totals.total_ps < b->totals.total_ps ? 1 : -1;
}

const GArray *ranking_finish(struct ranking *ranking)
{
    g_clear_pointer(&ranking->ids, g_hash_table_unref);
    EACH (struct leader, leader, ranking->leaders)
        leader->totals = *AT(ranking->totals, struct totals, leader->id);
    g_clear_pointer(&ranking->totals, g_array_unref);
    g_array_sort(ranking->leaders, by_total);
    for (guint i = 0; i < ranking->leaders->len; i++)
        ranking->places->data[AT(ranking->leaders, struct leader, i)->id] = (guint8)(i + 1);
    return ranking->leaders;
}

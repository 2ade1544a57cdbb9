/* Which guesses are tried, and in what order. See guess.h. */
#include "orchestrator/gate/guess.h"

/* A guess is as unlikely as its start, and CHANGE_ODDS more for each form that it changes. */
enum { CHANGE_ODDS = 2, MOST_CHANGES = 3, WORST_ODDS = 9 };

static const struct start {
    int odds, changed_odds; /* as it is; once a form is changed */
    struct guess guess;
} starts[] = {
    {0, 0, {.outline.rank = 2}},
    {0, 1, {.outline.rank = 1}},
    {0, 1, {.outline.rank = 3}},
    {0, 1, {.outline.rank = 4}},
    {0, 1, {.outline.rank = 5}},
    {1, 5, {.outline.rank = 2, .is_unmended = true}},
    {1, 7, {.outline.rank = 1, .is_unmended = true}},
    {1, 7, {.outline.rank = 3, .is_unmended = true}},
    {1, 7, {.outline.rank = 4, .is_unmended = true}},
    {1, 7, {.outline.rank = 5, .is_unmended = true}},
    {2, 3, {.outline = {4, OUTLINE_CHANNELS, 0}}},
    {2, 3, {.outline = {4, OUTLINE_CHANNELS, 0}, .supplies = true}},
    {2, 3, {.outline.rank = 2, .supplies = true}},
    {2, 3, {.outline = {2, OUTLINE_CORES, 0}}},
    {2, 3, {.outline = {2, OUTLINE_SQUARE, 0}}},
    {2, 3, {.outline = {4, OUTLINE_LONG_ROWS, 0}}},
    {2, 3, {.outline = {2, OUTLINE_NARROW, 16}}},
    {2, 3, {.outline = {2, OUTLINE_NARROW, 3}}},
    {2, 3, {.outline = {1, OUTLINE_ROOT, 0}}},
    {4, 5, {.outline = {1, OUTLINE_SINGLE, 0}}},
    {2, 3, {.outline = {2, OUTLINE_SMALL, 0}}},
    {2, 5, {.outline = {3, OUTLINE_CHANNELS, 0}}},
    {2, 5, {.outline = {5, OUTLINE_CHANNELS, 0}}},
    {2, 5, {.outline = {5, OUTLINE_LONG_ROWS, 0}}},
    {2, 5, {.outline = {3, OUTLINE_SQUARE, 0}}},
    {2, 5, {.outline = {4, OUTLINE_SQUARE, 0}}},
    {2, 5, {.outline = {5, OUTLINE_SQUARE, 0}}},
    {2, 5, {.outline = {2, OUTLINE_NARROW, 4}}},
    {2, 5, {.outline = {2, OUTLINE_NARROW, 2}}},
};

GArray *guesses_list(const struct schema *schema)
{
    GArray *guesses = NULL;

    for (int odds = 0; odds <= WORST_ODDS; odds++)
        for (const struct start *start = starts; start < starts + G_N_ELEMENTS(starts); start++)
            for (int changes = 0; changes <= MOST_CHANGES; changes++)
                if (odds == (changes ? start->changed_odds + CHANGE_ODDS * changes : start->odds))
                    guesses_add_changed(&guesses, schema, start->guess, changes);
    return guesses;
}

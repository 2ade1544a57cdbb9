#include "orchestrator/gate/presume.h"

#include "orchestrator/gate/grade.h"

struct proof {
    const char *key;
    struct grade grades[CHIP_COUNT];
};

static const struct proof *find_proof(const GArray *proofs, const char *key)
{
    EACH (const struct proof, proof, proofs)
        if (proof->key == key)
            return proof;
    return NULL;
}

static bool reference_covers(const struct sample *sample, const struct grade *grade)
{
    g_autoptr(GArray) results = values_tensors(grade->outcome.results);

    return results->len > 0 && results->len == sample->reference_count;
}

static bool is_proof(const struct sample *sample)
{
    for (int chip = 0; chip < CHIP_COUNT; chip++) {
        const struct grade *grade = &sample->baseline[chip];

        if (!grade_is_flawless(grade) || !reference_covers(sample, grade))
            return false;
    }
    return !sample->is_presumed;
}

/* Its results' values, and their errors, are of other inputs. */
static void keep_form(struct grade *kept, const struct grade *grade)
{
    *kept = (struct grade){.verdict = grade->verdict};
    record_copy(&outcome_type, &kept->outcome, &grade->outcome);
    EACH (const struct value, result, kept->outcome.results)
        EACH (struct tensor, tensor, result->tensors)
            tensor->path = NULL;
}

void presume_learn(GArray **proofs, const struct sample_set *set)
{
    EACH (const struct sample, sample, set->samples) {
        struct proof proof = {.key = sample_key(sample)};

        if (!is_proof(sample) || find_proof(*proofs, proof.key))
            continue;
        for (int chip = 0; chip < CHIP_COUNT; chip++)
            keep_form(&proof.grades[chip], &sample->baseline[chip]);
        APPEND(proofs, &proof);
    }
}

void presume_forget(GArray **proofs)
{
    EACH (struct proof, proof, *proofs)
        for (int chip = 0; chip < CHIP_COUNT; chip++)
            grade_clear(&proof->grades[chip]);
    g_clear_pointer(proofs, g_array_unref);
}

void presume(const GArray *proofs, struct sample_set *set, size_t first)
{
    for (size_t i = first; i < LENGTH(set->samples); i++) {
        struct sample *sample = AT(set->samples, struct sample, i);
        const struct proof *proof = find_proof(proofs, sample_key(sample));

        sample->is_presumed =
            proof && !sample->problem && reference_covers(sample, &proof->grades[0]);
        for (int chip = 0; sample->is_presumed && chip < CHIP_COUNT; chip++)
            record_copy(&grade_type, &sample->baseline[chip], &proof->grades[chip]);
    }
}

#include "tests/support/profile_rig.h"

struct card_profile must_read_profile(const char *path)
{
    struct card_profile profile = {0};
    g_autoptr(GError) error = NULL;

    if (!card_profile_read(&profile, playground_path(path), NULL, &error))
        fail_msg("%s", error->message);
    return profile;
}

const char *profile_figures(const struct card_profile *profile)
{
    return internf("%d %.12g %.12g", (int)profile->launches, profile->coverage.sum_us,
                   profile->coverage.union_us);
}

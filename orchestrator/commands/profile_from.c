#include "orchestrator/commands/commands.h"

bool command_profile_from(const struct options *options, cJSON *json, enum status *status,
                          GError **err)
{
    (void)json;
    *status = STATUS_ENVIRONMENT;
    return fail(err, *status, "this form of `optim %s` is not built yet", options->command->name);
}

#include "card/caller.h"

#include "card/calls/reference.h"
#include "card/calls/run.h"

struct caller {
    struct card *card;
    struct uploads uploads;
    struct timed_side build;
    struct timed_reference reference;
};

/* Held for all work on the card: a call by one build would disturb the timing of another. */
static GMutex turn;

bool card_check_order(const struct card *card, GError **err)
{
    return !card->out_of_order ||
           card_fail(card, (struct attempt_note){0},
                     internf("%s\noptim never resets a card. Once it is well again, go on with "
                             "`optim run --resume`",
                             card->out_of_order),
                     err);
}

static bool start(struct caller *caller, GError **err)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&turn);

    return card_check_order(caller->card, err) &&
           (caller->uploads.folder = link_folder(caller->card->link, err)) &&
           interpreter_ready(&caller->build.interpreter, err);
}

struct caller *caller_open(const struct installation *installation, GError **err)
{
    struct caller *caller = g_new0(struct caller, 1);

    caller->card = installation->card;
    caller->uploads.link = installation->card->link;
    caller->build.interpreter = (struct interpreter){.card = installation->card,
                                                     .folder = installation->folder,
                                                     .activation = installation->activation,
                                                     .loading = installation->loading,
                                                     .libraries = installation->libraries};
    if (!start(caller, err)) {
        installation_explain(installation, err);
        g_clear_pointer(&caller, caller_close);
    }
    return caller;
}

void caller_close(struct caller *caller)
{
    if (!caller)
        return;
    timed_side_clear(&caller->build);
    timed_reference_clear(&caller->reference);
    if (caller->uploads.folder)
        link_remove(caller->uploads.link, caller->uploads.folder);
    uploads_clear(&caller->uploads);
    g_free(caller);
}

bool caller_run(struct caller *caller, const struct run_request *request, const struct call *calls,
                size_t count, struct outcome *outcomes, GError **err)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&turn);
    struct interpreter *interpreter = &caller->build.interpreter;

    return (interpreter->fatal.message || card_check_order(caller->card, err)) &&
           calls_run(interpreter, &caller->uploads, request, calls, count, outcomes, err);
}

bool caller_time(struct caller *caller, const struct sweep_request *request, GArray **series,
                 GError **err)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&turn);

    if (!card_check_order(caller->card, err))
        return false;
    if (request->reference_file)
        return timed_reference_sweep(&caller->reference, caller->card, &caller->uploads, request,
                                     series, err);
    return sweep_take(&caller->build, &caller->uploads, request, series, err);
}

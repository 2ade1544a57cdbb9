/* An operator that is registered in a torch library, and called through its adapter. */
#include "simulator/runner/operator.h"

#include <dlfcn.h>
#include <string.h>

struct registration {
    const char *name;
    const char *key;
    optim_adapter adapter;
    void *function;
    struct optim_site site;
};

/* The dispatch keys that serve tensors on the card, the one that does the work first. */
static const char *const device_keys[] = {
    "PrivateUse1", "CompositeExplicitAutograd", "CompositeImplicitAutograd", "AutogradPrivateUse1",
    "Autograd",
};

static GArray *registrations;
static struct registration chosen;

static const char *without_namespace(const char *name)
{
    const char *colons = strstr(name, "::");

    return intern(colons ? colons + 2 : name);
}

void optim_register(const char *name, const char *key, optim_adapter adapter, void *function,
                    struct optim_site site)
{
    struct registration entry = {without_namespace(name), intern(key), adapter, function, site};

    APPEND(&registrations, &entry);
}

static const struct registration *find(const char *name, const char *key)
{
    EACH (struct registration, entry, registrations)
        if (entry->name == name && (!key || strcmp(entry->key, key) == 0))
            return entry;
    return NULL;
}

static bool choose(const char *name, GError **err)
{
    const struct registration *any = find(name, NULL);
    const struct registration *entry = NULL;

    if (!any)
        return fail(err, STATUS_BAD_INPUT,
                    "no m.impl registers a function for '%s'; check the registration file, and the "
                    "defines that it is built with",
                    name);
    for (size_t i = 0; !entry && i < G_N_ELEMENTS(device_keys); i++)
        entry = find(name, device_keys[i]);
    if (!entry)
        return fail_at(err, STATUS_UNSUPPORTED, intern(any->site.file), any->site.line,
                       "'%s' is registered only for %s, and the simulator calls operators with "
                       "tensors on the card (PrivateUse1)",
                       name, any->key);
    if (!entry->function)
        return fail_at(err, STATUS_BAD_INPUT, intern(entry->site.file), entry->site.line,
                       "the function registered for '%s' is not defined in its op_host folder; "
                       "check that its name, namespace and parameters match the declaration",
                       name);
    chosen = *entry;
    return true;
}

/* The host library binds to what the kernel library exports. */
static bool load(const struct job *job, GError **err)
{
    return operator_open(job->kernel_library, RTLD_GLOBAL, err) &&
           (!job->host_library || operator_open(job->host_library, RTLD_LOCAL, err)) &&
           choose(without_namespace(job->name), err);
}

static struct optim_site site(void)
{
    return chosen.site;
}

static void call(const struct invocation *invocation)
{
    chosen.adapter(chosen.function, invocation->arguments, chosen.site);
}

const struct operator_kind torch_operator = {load, site, call};

/* Keeps what a host's static constructors and its OpDef tell the framework. */
#include "simulator/opdef/registry.h"

#include <string.h>

static GPtrArray *registrations;

/* Holds on to memory whose only other pointer may be in the user's code. */
static void *lasting(void *memory)
{
    static GSList *kept;

    kept = g_slist_prepend(kept, memory);
    return memory;
}

const void *optim_keep(const void *data, size_t bytes)
{
    char *copy = lasting(g_malloc0(bytes + sizeof(int64_t)));

    return bytes ? memcpy(copy, data, bytes) : copy;
}

static GPtrArray *copy_parts(const GPtrArray *parts, size_t part_size)
{
    GPtrArray *copy = g_ptr_array_new();

    for (guint i = 0; parts && i < parts->len; i++)
        g_ptr_array_add(copy, g_memdup2(parts->pdata[i], part_size));
    return copy;
}

static void copy_setting(void *key, void *value, void *settings)
{
    g_hash_table_insert(settings, key, value);
}

struct optim_interface *optim_interface_new(const struct optim_interface *model)
{
    struct optim_interface *interface = lasting(g_new(struct optim_interface, 1));

    interface->inputs = copy_parts(model ? model->inputs : NULL, sizeof(struct optim_port));
    interface->outputs = copy_parts(model ? model->outputs : NULL, sizeof(struct optim_port));
    interface->attributes =
        copy_parts(model ? model->attributes : NULL, sizeof(struct optim_attribute));
    interface->settings = g_hash_table_new(g_str_hash, g_str_equal);
    if (model)
        g_hash_table_foreach(model->settings, copy_setting, interface->settings);
    return interface;
}

static struct optim_port *port_named(GPtrArray *ports, const char *name, struct optim_site site)
{
    struct optim_port fresh = {.name = intern(name), .site = site};

    for (guint i = 0; i < ports->len; i++)
        if (((struct optim_port *)ports->pdata[i])->name == fresh.name)
            return ports->pdata[i];
    g_ptr_array_add(ports, g_memdup2(&fresh, sizeof fresh));
    return ports->pdata[ports->len - 1];
}

struct optim_port *optim_interface_input(struct optim_interface *interface, const char *name,
                                         struct optim_site site)
{
    return port_named(interface->inputs, name, site);
}

struct optim_port *optim_interface_output(struct optim_interface *interface, const char *name,
                                          struct optim_site site)
{
    return port_named(interface->outputs, name, site);
}

struct optim_attribute *optim_interface_attribute(struct optim_interface *interface,
                                                  const char *name, struct optim_site site)
{
    struct optim_attribute fresh = {.name = intern(name), .site = site};
    GPtrArray *attributes = interface->attributes;

    for (guint i = 0; i < attributes->len; i++)
        if (((struct optim_attribute *)attributes->pdata[i])->name == fresh.name)
            return attributes->pdata[i];
    g_ptr_array_add(attributes, g_memdup2(&fresh, sizeof fresh));
    return attributes->pdata[attributes->len - 1];
}

void optim_interface_set(struct optim_interface *interface, const char *key, const char *value)
{
    g_hash_table_insert(interface->settings, (void *)intern(key), (void *)intern(value));
}

static void override_ports(GPtrArray *ports, const GPtrArray *with)
{
    for (guint i = 0; i < with->len; i++) {
        const struct optim_port *special = with->pdata[i];
        struct optim_port *port = port_named(ports, special->name, special->site);

        port->site = special->site;
        port->presence = special->presence;
        if (special->dtypes.values.count || special->dtypes.follows)
            port->dtypes = special->dtypes;
        if (special->formats.values.count || special->formats.follows)
            port->formats = special->formats;
        if (special->initial_values.count)
            port->initial_values = special->initial_values;
        port->is_read_by_host |= special->is_read_by_host;
        port->takes_numbers |= special->takes_numbers;
        port->kernel_gives_shape |= special->kernel_gives_shape;
    }
}

void interface_override(struct optim_interface *interface, const struct optim_interface *with)
{
    override_ports(interface->inputs, with->inputs);
    override_ports(interface->outputs, with->outputs);
    g_hash_table_foreach(with->settings, copy_setting, interface->settings);
}

struct registration *registry_find(const char *type)
{
    struct registration fresh = {.type = intern(type)};

    if (!registrations)
        registrations = g_ptr_array_new();
    for (guint i = 0; i < registrations->len; i++)
        if (((struct registration *)registrations->pdata[i])->type == fresh.type)
            return registrations->pdata[i];
    g_ptr_array_add(registrations, g_memdup2(&fresh, sizeof fresh));
    return registrations->pdata[registrations->len - 1];
}

GArray *registry_defined_types(void)
{
    GArray *types = NULL;

    for (guint i = 0; registrations && i < registrations->len; i++) {
        const struct registration *registration = registrations->pdata[i];

        if (registration->steps[OPTIM_STEP_DEFINE].invoke)
            strings_add(&types, registration->type);
    }
    return types;
}

void optim_define_step(const char *type, enum optim_step step, struct optim_callback callback)
{
    struct registration *registration = registry_find(type);

    registration->steps[step] = callback;
    if (step == OPTIM_STEP_CONFIGURE)
        APPEND(&registration->configurers, &callback);
}

void optim_define_interface(const char *type, const char *soc, struct optim_interface *interface)
{
    struct registration *registration = registry_find(type);

    if (soc)
        APPEND(&registration->configurations,
               (&(struct configuration){intern(soc), optim_interface_new(interface)}));
    else
        registration->interface = interface;
}

void optim_define_host_read(const char *type, size_t input)
{
    APPEND(&registry_find(type)->host_reads, &input);
}

void optim_define_private_attribute(const char *type, const void *value)
{
    APPEND(&registry_find(type)->private_attributes, &value);
}

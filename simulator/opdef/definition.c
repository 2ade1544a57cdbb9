/* From what was registered to one operator's definition. */
#include "simulator/opdef/definition.h"

#include "simulator/device/machine.h"
#include "simulator/faults/faults.h"
#include "simulator/opdef/combinations.h"
#include "simulator/opdef/host_step.h"

#include <string.h>

/* AddConfig's names for A2 and A3. A kernel is built once for both, so the first that the operator
 * names defines it. Each is also how the names of its chips begin. */
static const char *const socs[] = {"ascend910b", "ascend910_93"};

static GHashTable *definitions;

static const struct optim_interface *configuration_for(const struct registration *registration,
                                                       const char *soc)
{
    const struct optim_interface *last = NULL;

    EACH (struct configuration, configuration, registration->configurations)
        if (g_ascii_strcasecmp(configuration->soc, soc) == 0)
            last = configuration->interface;
    return last;
}

static const struct optim_interface *configured_interface(const struct registration *registration)
{
    struct optim_interface *interface = optim_interface_new(registration->interface);
    const struct optim_interface *configuration = NULL;

    for (size_t i = 0; !configuration && i < G_N_ELEMENTS(socs); i++)
        configuration = configuration_for(registration, socs[i]);
    if (configuration)
        interface_override(interface, configuration);
    EACH (size_t, input, registration->host_reads)
        if (*input < interface->inputs->len)
            ((struct optim_port *)interface->inputs->pdata[*input])->is_read_by_host = true;
    return interface;
}

static bool run_declaration(struct optim_callback callback, const char *type, GError **err)
{
    struct step_failure failure;

    return host_step_run(&callback, NULL, &failure) ||
           fail_at(err, STATUS_BAD_INPUT, intern(failure.site.file), failure.site.line,
                   "the definition of %s failed%s", type, failure.reason);
}

static bool fail_undefined(const char *type, GError **err)
{
    g_autoptr(GArray) others = registry_defined_types();

    return fail(err, STATUS_BAD_INPUT,
                "the host code has no OP_ADD(%s)%s; check that the file with its OpDef is in "
                "op_host/, and the defines that it is built with",
                type, others ? internf(", only %s", strings_join(others, ", ")) : "");
}

static bool declare(const struct registration *registration, GError **err)
{
    struct optim_callback construct = registration->steps[OPTIM_STEP_DEFINE];
    const char *type = registration->type;

    if (!construct.invoke)
        return fail_undefined(type, err);
    if (!run_declaration(construct, type, err))
        return false;
    EACH (struct optim_callback, configure, registration->configurers)
        if (!run_declaration(*configure, type, err))
            return false;
    if (!registration->steps[OPTIM_STEP_TILE].invoke)
        return fail_at(err, STATUS_BAD_INPUT, intern(construct.site.file), construct.site.line,
                       "%s has no tiling function; register one with AICore().SetTiling() or "
                       "IMPL_OP_OPTILING(%s).Tiling()",
                       type, type);
    return true;
}

static GArray *list_ports(const GPtrArray *declared)
{
    GArray *ports = NULL;

    for (guint i = 0; i < declared->len; i++)
        APPEND(&ports,
               &(struct defined_port){.declared = *(struct optim_port *)declared->pdata[i]});
    return ports;
}

const struct definition *definition_find(const char *type, GError **err)
{
    const struct registration *registration = registry_find(type);
    struct definition *definition;

    if (!definitions)
        definitions = g_hash_table_new(NULL, NULL);
    definition = g_hash_table_lookup(definitions, registration);
    if (!definition) {
        if (!declare(registration, err))
            return NULL;
        definition = g_new0(struct definition, 1);
        definition->registration = registration;
        definition->interface = configured_interface(registration);
        definition->site = registration->steps[OPTIM_STEP_DEFINE].site;
        definition->inputs = list_ports(definition->interface->inputs);
        definition->outputs = list_ports(definition->interface->outputs);
        g_hash_table_insert(definitions, (void *)registration, definition);
    }
    return definition->combinations || combinations_list(definition, err) ? definition : NULL;
}

const char *definition_setting(const struct definition *definition, const char *key)
{
    return g_hash_table_lookup(definition->interface->settings, key);
}

int definition_input(const struct definition *definition, const char *name)
{
    for (guint i = 0; i < LENGTH(definition->inputs); i++)
        if (strcmp(AT(definition->inputs, struct defined_port, i)->declared.name, name) == 0)
            return (int)i;
    return -1;
}

void definition_check_chip(const struct definition *definition)
{
    const char *chip = machine_settings()->chip->name;

    for (size_t i = 0; i < G_N_ELEMENTS(socs); i++)
        if (g_ascii_strncasecmp(chip, socs[i], strlen(socs[i])) == 0 &&
            !configuration_for(definition->registration, socs[i]))
            fault_report(FAULT_API_LIMIT, SEVERITY_WARNING, definition->site,
                         "%s is not configured for %s, so CANN would build no kernel for that "
                         "chip. Add AICore().AddConfig(\"%s\") to its OpDef.",
                         definition->registration->type, chip, socs[i]);
}

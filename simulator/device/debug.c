/* What a kernel prints goes to the runner's standard output. Each argument is formatted by its own
 * type, as on the card, where %d takes 64 bits and %f takes a half. */
#include "simulator/device/access.h"
#include "simulator/device/element.h"
#include "simulator/device/machine.h"
#include "simulator/include/optim/kernel/debug_abi.h"

#include <stdio.h>
#include <stdlib.h>

static double real_of(struct optim_printed value)
{
    double real;

    dtype_load(&real, &value.bits, value.dtype, 1);
    return real;
}

static long long integer_of(struct optim_printed value)
{
    if (element_bytes(value.dtype) == sizeof value.bits || dtype_is_float(value.dtype))
        return (long long)value.bits;
    return (long long)real_of(value);
}

static struct optim_printed next_argument(struct optim_message *message)
{
    if (message->count == 0)
        return (struct optim_printed){OPTIM_INT32, 0};
    message->count--;
    return *message->arguments++;
}

/* Reads the flags, width and precision that follow a %, and passes over the length. */
static void read_specification(GString *specification, struct optim_message *message)
{
    for (; *message->format && strchr("-+ #0123456789.*hljztL", *message->format);
         message->format++) {
        if (*message->format == '*')
            g_string_append_printf(specification, "%lld", integer_of(next_argument(message)));
        else if (!g_ascii_isalpha(*message->format))
            g_string_append_c(specification, *message->format);
    }
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void append_value(GString *text, GString *specification, char letter,
                         struct optim_printed value)
{
    bool is_integer = strchr("diuoxX", letter);

    g_string_append_printf(specification, "%s%c", is_integer ? "ll" : "", letter);
    if (letter == 'd' || letter == 'i')
        g_string_append_printf(text, specification->str, integer_of(value));
    else if (is_integer)
        g_string_append_printf(text, specification->str, (unsigned long long)value.bits);
    else if (letter == 's' || letter == 'p')
        g_string_append_printf(text, specification->str, (const char *)(uintptr_t)value.bits);
    else if (letter == 'c')
        g_string_append_printf(text, specification->str, (int)value.bits);
    else
        g_string_append_printf(text, specification->str, real_of(value));
}
#pragma GCC diagnostic pop

static void append_conversion(GString *text, struct optim_message *message)
{
    g_autoptr(GString) specification = g_string_new("%");

    read_specification(specification, message);
    if (!*message->format)
        return;

    char letter = *message->format++;

    if (strchr("diuoxXspcfFeEgGaA", letter))
        append_value(text, specification, letter, next_argument(message));
    else
        g_string_append_c(text, letter);
}

static GString *format_message(struct optim_message message)
{
    GString *text = g_string_new(NULL);

    while (*message.format) {
        char next = *message.format++;

        if (next == '%')
            append_conversion(text, &message);
        else
            g_string_append_c(text, next);
    }
    return text;
}

int optim_print(struct optim_message message)
{
    g_autoptr(GString) text = format_message(message);

    return (int)fwrite(text->str, 1, text->len, stdout);
}

static const uint8_t *dumped_elements(const struct optim_dump *dump)
{
    uint64_t bytes = (uint64_t)dump->count * element_bytes(dump->dtype);

    if (dump->global) {
        access_gm(dump->global->address, bytes, false);
        return dump->global->address;
    }
    access_ub(dump->local, dump->local->address, bytes, false);
    return core->ub + dump->local->address;
}

void optim_dump(const struct optim_dump *dump, struct optim_site site)
{
    core_enter("DumpTensor", site);

    const uint8_t *elements = dumped_elements(dump);

    printf("DumpTensor: desc=%" PRIu32 ", data_type=%s, position=%s, dump_size=%" PRIu32 "\n[",
           dump->label, dtype_names[dump->dtype], dump->global ? "GM" : "UB", dump->count);
    for (size_t i = 0; i < dump->count; i++) {
        struct optim_printed value = {
            dump->dtype, element_load(elements + i * element_bytes(dump->dtype), dump->dtype)};

        if (i > 0)
            fputs(dump->row_length && i % dump->row_length == 0 ? ",\n " : ", ", stdout);
        if (dtype_is_float(dump->dtype))
            printf("%f", real_of(value));
        else
            printf("%lld", integer_of(value));
    }
    puts("]");
}

static const char *failure_text(const char *condition, struct optim_message message)
{
    g_autoptr(GString) text = format_message(message);

    return internf("`%s` does not hold%s%s", condition, text->len ? ": " : "",
                   g_strchomp(text->str));
}

void optim_trap(const char *condition, struct optim_message message, struct optim_site site)
{
    const char *reason = condition ? failure_text(condition, message) : "the kernel asks for that";

    /* In host code it is the assert of <assert.h>. */
    if (core->block < 0) {
        fprintf(stderr, "%s:%d: assertion failed: %s\n", SITE_ARGS(site), reason);
        abort();
    }
    core_enter(condition ? "assert" : "Trap", site);
    core_fatal(FAULT_CRASH, "stops the launch, because %s.", reason);
}

void optim_refuse(const char *what, struct optim_site site)
{
    machine_unsupported(site, what);
}

#include "rewrites/vectorise/number_types.h"

#include "checkers/facts/ascendc.h"

/* From `Input("x").DataType({ge::DT_FLOAT, ...})`. */
static unsigned declared_dtypes(const struct source_model *source, const char *argument)
{
    struct syntax_list calls = source_calls(source, "DataType");
    unsigned dtypes = 0;

    for (size_t i = 0; i < calls.count; i++) {
        const struct syntax *head = calls.items[i];
        const struct syntax *list = syntax_argument(head, 0);

        while (head && !is_api_call(head, "Input Output"))
            head = head->receiver;
        const char *name = syntax_text(syntax_argument(head, 0));

        if (!name || g_ascii_strcasecmp(name, internf("\"%s\"", argument)) != 0)
            continue;
        if (!syntax_is(list, SYNTAX_LIST, NULL))
            return 0;
        for (size_t j = 0; j < list->arguments.count; j++) {
            const char *item = list->arguments.items[j]->name;
            enum optim_dtype dtype = OPTIM_FLOAT32;

            if (!item || !g_str_has_prefix(item, "DT_") || !dtype_parse(item + 3, &dtype))
                return 0;
            dtypes |= DTYPE_BIT(dtype);
        }
    }
    return dtypes;
}

static unsigned dtypes_within(const struct source_model *source, struct type type, int hops)
{
    unsigned dtypes = type_dtypes(type);

    if (dtypes || hops == 0)
        return dtypes;
    if (type.kind == TYPE_OTHER && g_str_has_prefix(type.name, "DTYPE_"))
        return declared_dtypes(source, type.name + strlen("DTYPE_"));
    EACH (const struct definition, definition,
          type.kind == TYPE_PARAMETER ? type.symbol->definitions : NULL) {
        struct type given = syntax_type(definition->value);
        unsigned more =
            given.symbol == type.symbol ? dtypes : dtypes_within(source, given, hops - 1);

        if (!more && given.symbol != type.symbol)
            return 0;
        dtypes |= more;
    }
    return dtypes;
}

struct number_type number_type_of(const struct source_model *source, struct type type)
{
    if (type.kind == TYPE_GLOBAL_TENSOR || type.kind == TYPE_LOCAL_TENSOR)
        type = syntax_type(type.element);
    return (struct number_type){type.name, dtypes_within(source, type, 3)};
}

bool is_float32(struct number_type type)
{
    return type.dtypes == DTYPE_BIT(OPTIM_FLOAT32);
}

bool is_real(struct number_type type)
{
    return type.dtypes && !(type.dtypes & ~(DTYPE_BIT(OPTIM_FLOAT32) | NARROW_FLOATS));
}

bool is_bool(struct number_type type)
{
    return type.dtypes == DTYPE_BIT(OPTIM_BOOL);
}

bool is_byte(struct number_type type)
{
    return is_bool(type) || type.dtypes == DTYPE_BIT(OPTIM_INT8) ||
           type.dtypes == DTYPE_BIT(OPTIM_UINT8);
}

bool is_position(struct number_type type)
{
    return type.dtypes && !(type.dtypes & ~INDEX_DTYPES);
}

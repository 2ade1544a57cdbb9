/* The C library behind the headers of msopgen hosts. C and C++.
 *
 * A "type" is an operator's name as OP_ADD gives it. Element types and formats are the numbers of
 * type_list.h. Strings that are passed in are copied. */
#pragma once

#include "../site.h"
#include "base/dtype_id.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct optim_list {
    const void *data;
    size_t count;
};

/* A copy that lasts as long as the process, with zeros behind it. */
const void *optim_keep(const void *data, size_t bytes);

int optim_graph_type_bits(int dtype);            /* 0 if it has no fixed size */
const char *optim_graph_type_name(int dtype);    /* "DT_FLOAT" */
const char *optim_graph_format_name(int format); /* "ND" */

/* What an OpDef declares. */

enum optim_presence { OPTIM_ONE, OPTIM_ONE_OR_NONE, OPTIM_ANY_NUMBER };

/* The element types of a port, or its formats. */
struct optim_choices {
    struct optim_list values; /* int */
    bool is_free;        /* each goes with all of the others', not just with those at its index */
    const char *follows; /* the input whose choice it shares, or NULL */
};

/* An input or an output. Whatever it points to is kept. */
struct optim_port {
    const char *name;
    struct optim_site site;
    enum optim_presence presence;
    struct optim_choices dtypes;
    struct optim_choices formats;
    const char *shape_follows;
    bool is_read_by_host;
    bool takes_numbers; /* its caller passes numbers, not a tensor */
    bool kernel_gives_shape;
    struct optim_list initial_values; /* double: one for all element types, or one for each */
};

enum optim_attribute_kind {
    OPTIM_ATTRIBUTE_INT,
    OPTIM_ATTRIBUTE_FLOAT,
    OPTIM_ATTRIBUTE_BOOL,
    OPTIM_ATTRIBUTE_STRING,
    OPTIM_ATTRIBUTE_INT_LIST,
    OPTIM_ATTRIBUTE_FLOAT_LIST,
    OPTIM_ATTRIBUTE_BOOL_LIST,
    OPTIM_ATTRIBUTE_INT_LISTS,
};

/* Its value is an int64_t, a float, a bool, characters, or a struct optim_list of values. */
struct optim_attribute {
    const char *name;
    struct optim_site site;
    enum optim_attribute_kind kind;
    bool is_optional;
    const void *fallback; /* NULL if it has none */
};

/* The ports, attributes and settings of an OpDef or of one of its configurations. A new one is a
 * copy of `model`, which may be NULL. It lasts as long as the process, as do its parts, which are
 * made when they are first named. */
struct optim_interface *optim_interface_new(const struct optim_interface *model);
struct optim_port *optim_interface_input(struct optim_interface *interface, const char *name,
                                         struct optim_site site);
struct optim_port *optim_interface_output(struct optim_interface *interface, const char *name,
                                          struct optim_site site);
struct optim_attribute *optim_interface_attribute(struct optim_interface *interface,
                                                  const char *name, struct optim_site site);
void optim_interface_set(struct optim_interface *interface, const char *key, const char *value);
/* The key that is set if the kernel is to run even when no output has an element. */
#define OPTIM_LAUNCHES_EMPTY "launchWithZeroEleOutputTensors.flag"

/* One call, as the host's functions see it. */

enum { OPTIM_SHAPE_DIMS = 25 };

struct optim_shape {
    size_t dims;
    int64_t sizes[OPTIM_SHAPE_DIMS];
};

struct optim_shapes {
    struct optim_shape origin;
    struct optim_shape storage;
};

/* One tensor. */
struct optim_operand {
    struct optim_shapes shapes;
    int dtype;
    int format;
    const char *name;
    bool is_read_by_host;
    struct optim_tensor *tensor; /* NULL for an output that is still to be inferred */
};

/* The tensors of one port. */
struct optim_instances {
    size_t first;
    size_t count;
};

/* The inputs or the outputs. A port that is left out takes no place among the items. */
struct optim_operands {
    struct optim_operand *items;
    size_t count;
    struct optim_instances *ports;
    size_t port_count;
};

struct optim_tiling_buffer {
    void *data;
    size_t capacity;
    size_t bytes;
    struct optim_site sized_at;
    size_t saved_bytes; /* what SaveToBuffer last put there */
    struct optim_site saved_at;
};

enum { OPTIM_WORKSPACE_LIMIT = 16 };

/* What a tiling function decides. A site has no file until the call is made. */
struct optim_tiling {
    uint64_t key;
    uint32_t block_dim;
    struct optim_site block_dim_at;
    size_t workspace_bytes[OPTIM_WORKSPACE_LIMIT];
    size_t workspace_count;
    struct optim_site workspace_at;
    bool needs_atomic;
    uint32_t schedule_mode;
    struct optim_tiling_buffer buffer;
};

struct optim_node {
    const char *type;
    struct optim_operands inputs;
    struct optim_operands outputs;
    struct optim_list attributes; /* const void *: the values */
    void *compile_info;
    struct optim_tiling tiling;
};

/* NULL where there is no such tensor. */
struct optim_operand *optim_operand_at(const struct optim_operands *operands, size_t index);
struct optim_operand *optim_operand_of(const struct optim_operands *operands, size_t port,
                                       size_t instance);
/* The host can follow it only if the input is declared to be read by it. */
void *optim_operand_address(const struct optim_operand *operand, struct optim_site site);

/* Notes an error that the host logs. If its function then fails, these are the reason. */
void optim_host_log(struct optim_site site, const char *format, ...);
void optim_host_log_list(struct optim_site site, const char *format, va_list arguments);

/* Registration. */

enum optim_step {
    OPTIM_STEP_DEFINE,    /* constructs the OpDef */
    OPTIM_STEP_CONFIGURE, /* adds a configuration from outside it; there may be several */
    OPTIM_STEP_INFER_SHAPE,
    OPTIM_STEP_INFER_DTYPE,
    OPTIM_STEP_PARSE,
    OPTIM_STEP_TILE,
    OPTIM_STEP_COUNT,
};

/* `invoke` calls the user's `function`, says whether it succeeded, and never throws. */
struct optim_callback {
    bool (*invoke)(const struct optim_callback *self, struct optim_node *node);
    void (*function)(void);
    struct optim_site site;
};

void optim_define_step(const char *type, enum optim_step step, struct optim_callback callback);
/* With no `soc`, the OpDef's own interface, which is not copied. */
void optim_define_interface(const char *type, const char *soc, struct optim_interface *interface);
void optim_define_host_read(const char *type, size_t input);
/* One that no caller passes: the host finds the kept `value` behind the OpDef's attributes. */
void optim_define_private_attribute(const char *type, const void *value);

/* Tiling classes. Each describes its fields, in order, whenever it is constructed. */

struct optim_tiling_class {
    const char *name;
    size_t bytes;
};

struct optim_tiling_field {
    const char *name;
    size_t offset;
    size_t length; /* of an array, else 0 */
    enum optim_dtype dtype;
    struct optim_tiling_class held; /* no name unless it is a class */
};

void optim_define_tiling_field(struct optim_tiling_class owner, struct optim_tiling_field field);
void optim_define_tiling_class(const char *owner, struct optim_tiling_class tiling_class,
                               void (*construct)(void));
/* Copies tiling data, unless it is more than `room`: that is a fault. */
bool optim_tiling_save(void *to, size_t room, const void *from, size_t bytes,
                       struct optim_site site);

#ifdef __cplusplus
}
#endif

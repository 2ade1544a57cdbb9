/* A msopgen operator without a compiler, for cmocka tests: it is declared through the C interface
 * that the headers call, and its "kernel" is a C function. After op_set_up it is y = f(x) in
 * float32, and a test changes that before its first CALL. */
#pragma once

#include "simulator/host/tensor.h"
#include "simulator/opdef/framework.h"
#include "simulator/opdef/graph_types.h"

#define COUNTED(type, ...)                                                                         \
    (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)
#define TYPES(...) op_choices((struct optim_list){COUNTED(int, __VA_ARGS__)}, false)
#define ANY_OF(...) op_choices((struct optim_list){COUNTED(int, __VA_ARGS__)}, true)
#define TENSOR(dtype, ...) op_tensor(dtype, (struct optim_ints){COUNTED(int64_t, __VA_ARGS__)})
#define FLOATS(...) TENSOR(OPTIM_FLOAT32, __VA_ARGS__)
#define INTEGER(value)                                                                             \
    ((struct optim_argument){.kind = OPTIM_ARGUMENT_SCALAR,                                        \
                             .scalar = {OPTIM_INT64, {.integer = value}}})
#define REAL(value)                                                                                \
    ((struct optim_argument){.kind = OPTIM_ARGUMENT_SCALAR,                                        \
                             .scalar = {OPTIM_FLOAT64, {.real = value}}})
#define NONE ((struct optim_argument){.kind = OPTIM_ARGUMENT_NONE})
#define LIST(...) op_list((void *)COUNTED(struct optim_argument, __VA_ARGS__))
#define CALL(...) op_call(LIST(__VA_ARGS__))
#define EXPECT_OUTPUT(...) op_expect_output((struct optim_ints){COUNTED(int64_t, __VA_ARGS__)})

enum { OP_ADD_LINE = 1, PORT_LINE, TILING_LINE, INFER_LINE, LOG_LINE };

typedef bool (*host_function)(struct optim_node *node);

/* The operator of the running test, and its last call. */
extern struct op_rig {
    const char *type;
    struct optim_interface *interface;
    void (*kernel)(void **arguments);
    GArray *forms;
    GPtrArray *tensors;
    GArray *returned;
    struct outcome outcome;
    struct tiled_launch launch;
    int launches;
} op_rig;

struct optim_site op_line(int number);
void op_define(enum optim_step step, host_function function, int at);
bool op_tile(struct optim_node *node);
struct optim_choices op_choices(struct optim_list values, bool is_free);
struct optim_port *op_input(const char *name);
struct optim_port *op_output(const char *name);
int op_set_up(void **state);
int op_tear_down(void **state);
struct optim_argument op_tensor(enum optim_dtype dtype, struct optim_ints sizes);
struct optim_argument op_list(struct optim_argument *items, size_t count);
struct output_form *op_expect_output(struct optim_ints sizes);
void op_call(struct optim_argument arguments);
const struct optim_tensor *op_result(size_t index);
void assert_shape(size_t index, const char *shape);
void assert_holds(const char *text, const char *part);
void assert_no_fault(void);
void assert_only_fault(enum fault_kind kind, enum severity severity, int at, const char *part);
void assert_refused(int at, const char *part);

/* Cases: descriptions of an operator's inputs, one JSON object a line. */
#pragma once

#include "workspace/schema.h"

struct case_input {
    struct value value; /* name, kind and attribute values; tensors have dtype and shape, no path */
    bool has_range;
    double low; /* inclusive */
    double high;
};

/* What a case says of an output that the caller allocates. */
struct case_output {
    const char *name;
    GArray *tensors; /* struct tensor; with no shape stated, one that holds the dtype */
    bool has_shape;
    bool has_dtype;
    bool is_ignored;     /* the call leaves it meaningless, and the reference does not give it */
    bool unless_written; /* that is a guess, which a store would refute. No file has this */
};
extern const struct record_type case_output_type;

struct case_spec {
    struct location at; /* no file for a generated case */
    GArray *inputs;     /* struct case_input */
    const char *json;   /* the line as it was read, with any keys of the user's own; else NULL */
    GArray *outputs;    /* struct case_output */
    /* What is wrong with its `outputs`. It matters only to an operator that needs them. */
    const char *outputs_problem;
    const char *shrunk_from; /* the shapes of the Model, if it stands in for those */
};
extern const struct record_type case_spec_type;

/* Parses a cases file into a list of struct case_spec. A case without `inputs` is kept, with its
 * JSON, for a reference's make_inputs; case_bind refuses it. */
bool cases_parse(GBytes *content, const char *shown_as, GArray **cases, GError **err);

/* One line of a cases file, without the line end: `json` if the case has it. */
char *case_format(const struct case_spec *spec);

/* Puts a case's inputs in the schema's order, by name or else by position, converted to the
 * parameters' kinds and with defaults for those left out: a list of struct case_input, one for
 * each parameter. What does not fit is bad input at the case's line. */
bool case_bind(const struct case_spec *spec, const struct schema *schema, GArray **bound,
               GError **err);
/* The same, but a parameter without an input is left as VALUE_NONE, whatever it takes. */
bool case_bind_partly(const struct case_spec *spec, const struct schema *schema, GArray **bound,
                      GError **err);
extern const struct record_type case_input_type;

/* What the case says of output number `index` of the schema, by name or else by position; or NULL.
 */
struct case_output *case_output(const struct case_spec *spec, const struct schema *schema,
                                guint index);
/* Fails at the case's line unless its `outputs` suit the schema. */
bool case_check_outputs(const struct case_spec *spec, const struct schema *schema, GError **err);

/* Brings a changed case's JSON in line with its inputs and outputs, and keeps its other keys. */
void case_refresh(struct case_spec *spec);
/* Sets a key of the case's JSON to a JSON text, which it takes for valid. */
void case_set_key(struct case_spec *spec, const char *key, const char *json);
/* Keeps only the dtypes of its outputs, but for those that are ignored. */
void case_forget_output_shapes(struct case_spec *spec);

/* For tables: the tensors' shapes ("[8, 1024], [1024]") and their distinct dtypes. */
const char *case_shapes(const struct case_spec *spec);
const char *case_dtypes(const struct case_spec *spec);
/* Elements of all its tensors. */
int64_t case_elements(const struct case_spec *spec);

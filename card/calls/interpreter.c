#include "card/calls/interpreter.h"

#include "card/blame.h"
#include "card/calls/libraries.h"

#include <string.h>

/* For imports from a cold disk, and copies of gigabytes. */
#define OWN_WORK_TIMEOUT_S 600.0
/* Opening a device takes some ten seconds. */
#define LEAST_HEALTH_TIMEOUT_S 30.0
/* The profiler's parser is slow, and has a loop without a deadline. It gets several calls' time. */
#define LEAST_PARSER_TIMEOUT_S 60.0
enum { PARSER_CALLS = 5 };

/* From torch_npu's VariableFallbackKernel.cpp. */
#define FALLBACK_WARNING "fall back to run on the CPU"

cJSON *request_for(const char *action)
{
    cJSON *request = cJSON_CreateObject();

    cJSON_AddStringToObject(request, "action", action);
    return request;
}

void far_answer_clear(struct far_answer *answer)
{
    cJSON_Delete(answer->reply);
    *answer = (struct far_answer){0};
}

static const char *loading_string(const struct interpreter *interpreter, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(interpreter->loading, key));
}

static struct attempt_note note_of(const struct interpreter *interpreter)
{
    const char *name = loading_string(interpreter, "name");
    struct attempt_note note = {loading_string(interpreter, "code"),
                                loading_string(interpreter, "shapes")};
    g_autoptr(GArray) names = NULL;
    g_autoptr(GArray) shapes = NULL;

    if (!interpreter->call)
        return note;
    EACH (const struct value, value, interpreter->call->arguments) {
        strings_add(&names, value->name ? value->name : "_");
        EACH (const struct tensor, tensor, value->tensors)
            strings_add(&shapes, internf("%s: %s %s", value->name, dtype_names[tensor->dtype],
                                         shape_format(tensor->shape)));
    }
    if (name && !note.demo)
        note.demo = internf("%s(%s)", name, strings_join(names, ", "));
    if (shapes)
        note.shapes = strings_join(shapes, "; ");
    return note;
}

bool interpreter_fail(struct interpreter *interpreter, const char *cause, GError **err)
{
    interpreter_stop(interpreter);
    interpreter->trouble = cause;
    return card_fail(interpreter->card, note_of(interpreter), cause, err);
}

void interpreter_stop(struct interpreter *interpreter)
{
    g_clear_pointer(&interpreter->process, far_stop);
    interpreter->stage = STAGE_EMPTY;
}

/* Sets the answer's reply, or else `blame`. */
static bool exchange(struct interpreter *interpreter, cJSON *request, double timeout_s,
                     struct far_answer *answer, struct blame *blame, GError **err)
{
    g_autoptr(cJSON) owned = request;
    g_auto(ProcessResult) result = {0};

    far_answer_clear(answer);
    if (!far_ask(interpreter->process, owned, timeout_s, &answer->reply, &result, err)) {
        interpreter_stop(interpreter);
        return false;
    }
    const char *printed = result.errors ? result.errors->str : "";
    const char *error =
        cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(answer->reply, "error"));

    answer->fell_back = strstr(printed, FALLBACK_WARNING) != NULL;
    if (!answer->reply) {
        *blame = blame_silence(&result, timeout_s);
    } else if (error) {
        *blame = blame_exception(error, printed);
        g_clear_pointer(&answer->reply, cJSON_Delete);
    }
    return true;
}

/* Leaves a process on a card that is well, or else sets `*illness`. */
static bool start_checked(struct interpreter *interpreter, const char **illness, GError **err)
{
    const struct card *card = interpreter->card;
    const char *activation = interpreter->activation ? interpreter->activation : "";
    struct far_command command = {
        .script = internf("%s\nexec \"$OPTIM_PYTHON\" -m optim_card.worker", activation),
        .folder = interpreter->folder};
    g_auto(FarAnswer) answer = {0};
    struct blame blame = {0};

    interpreter->process = far_start(card->link, &command, err);
    if (!interpreter->process ||
        !exchange(interpreter, request_for("greet"), OWN_WORK_TIMEOUT_S, &answer, &blame, err))
        return false;
    if (answer.reply) {
        cJSON *check = request_for("check");

        cJSON_AddNumberToObject(check, "device", card->facts.device);
        if (!exchange(interpreter, check, MAX(card->config->timeout_s, LEAST_HEALTH_TIMEOUT_S),
                      &answer, &blame, err))
            return false;
    }
    if (!answer.reply) {
        *illness = internf("device %d failed a small health check: %s", card->facts.device,
                           blame.fault.message);
        interpreter_stop(interpreter);
    }
    return true;
}

bool interpreter_start(struct interpreter *interpreter, GError **err)
{
    const char *illness = NULL;

    if (interpreter->process)
        return true;
    return start_checked(interpreter, &illness, err) &&
           (!illness || interpreter_fail(interpreter, illness, err));
}

bool interpreter_require(struct interpreter *interpreter, cJSON *request, const char *purpose,
                         struct far_answer *answer, GError **err)
{
    double timeout_s =
        MAX(PARSER_CALLS * interpreter->card->config->timeout_s, LEAST_PARSER_TIMEOUT_S);
    struct blame blame = {0};

    if (!exchange(interpreter, request, timeout_s, answer, &blame, err))
        return false;
    const char *advice = blame.fault.kind == FAULT_TIMEOUT
                             ? ". If this machine is merely slow, raise --timeout"
                             : "";

    return answer->reply ||
           interpreter_fail(interpreter,
                            internf("cannot %s: %s%s", purpose, blame.fault.message, advice), err);
}

static bool check_libraries(struct interpreter *interpreter, bool has_been_called, GError **err)
{
    cJSON *request = request_for("survey");
    cJSON *paths = cJSON_AddArrayToObject(request, "paths");
    g_auto(FarAnswer) answer = {0};

    EACH (const struct built_library, library, interpreter->libraries)
        cJSON_AddItemToArray(paths, cJSON_CreateString(library->path));
    if (!interpreter_require(interpreter, request, "tell which libraries are loaded", &answer, err))
        return false;
    const char *objection = libraries_objection(
        interpreter->libraries, cJSON_GetObjectItemCaseSensitive(answer.reply, "libraries"),
        has_been_called);

    return !objection || interpreter_fail(interpreter, objection, err);
}

bool interpreter_prove(struct interpreter *interpreter, GError **err)
{
    if (interpreter->stage == STAGE_CALLED)
        return true;
    interpreter->stage = STAGE_CALLED;
    return check_libraries(interpreter, true, err);
}

static bool load(struct interpreter *interpreter, GError **err)
{
    cJSON *request = request_for("load");
    g_auto(FarAnswer) answer = {0};
    struct blame blame = {0};

    cJSON_AddItemToObject(request, "loading", cJSON_Duplicate(interpreter->loading, true));
    if (!exchange(interpreter, request, OWN_WORK_TIMEOUT_S, &answer, &blame, err))
        return false;
    if (answer.reply) {
        interpreter->stage = STAGE_LOADED;
        return check_libraries(interpreter, false, err);
    }
    if (blame.party == PARTY_ENVIRONMENT || blame.party == PARTY_UNCLEAR)
        return interpreter_fail(interpreter, blame.fault.message, err);
    interpreter_stop(interpreter);
    interpreter->trouble = blame.fault.message;
    return fail(err, STATUS_BAD_INPUT, "cannot load the operator: %s", blame.fault.message);
}

bool interpreter_ready(struct interpreter *interpreter, GError **err)
{
    return interpreter_start(interpreter, err) &&
           (interpreter->stage != STAGE_EMPTY || load(interpreter, err));
}

/* After a fault every call of a process fails, and the card itself may have stopped working. */
static bool recover(struct interpreter *interpreter, const struct blame *blame,
                    struct far_answer *answer, GError **err)
{
    const char *illness = NULL;

    interpreter_stop(interpreter);
    if (!start_checked(interpreter, &illness, err))
        return false;
    answer->fault = blame->fault;
    if (!illness)
        return true;
    interpreter->card->out_of_order =
        internf("%s. It came after this: %s", illness, blame->fault.message);
    if (blame->party == PARTY_UNCLEAR)
        return interpreter_fail(interpreter, interpreter->card->out_of_order, err);
    interpreter->fatal = blame->fault;
    return true;
}

bool interpreter_call(struct interpreter *interpreter, cJSON *request, double timeout_s,
                      struct far_answer *answer, GError **err)
{
    struct blame blame = {0};

    if (!exchange(interpreter, request, timeout_s, answer, &blame, err))
        return false;
    if (answer->reply)
        return true;
    if (blame.party == PARTY_ENVIRONMENT)
        return interpreter_fail(interpreter, blame.fault.message, err);
    if (blame.party != PARTY_HOST_CODE)
        return recover(interpreter, &blame, answer, err);
    answer->refusal = blame.fault.message;
    return true;
}

bool interpreter_tend(struct interpreter *interpreter, cJSON *request, struct far_answer *answer,
                      GError **err)
{
    struct blame blame = {0};

    if (!exchange(interpreter, request, OWN_WORK_TIMEOUT_S, answer, &blame, err))
        return false;
    if (answer->reply)
        return true;
    if (blame.party == PARTY_OPERATOR && interpreter->stage == STAGE_CALLED)
        return recover(interpreter, &blame, answer, err);
    return interpreter_fail(interpreter,
                            internf("cannot move a call's tensors: %s", blame.fault.message), err);
}

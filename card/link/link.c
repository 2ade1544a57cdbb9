#include "card/link/link.h"

#include "base/files.h"
#include "base/paths.h"
#include "card/link/transfer.h"

#include <string.h>

#define AGENT_FILE "agent.py"

/* Runs the first "$1" bytes of its input. Neither the user's PYTHONPATH nor the far locale may
 * bear on the agent. */
static const char boot_script[] =
    "exec \"$OPTIM_PYTHON\" -I -B -X utf8 -c 'import sys; "
    "sys.version_info < (3, 8) and sys.exit(\"optim needs Python 3.8 or later\"); "
    "exec(sys.stdin.buffer.read(int(sys.argv[1])))' \"$1\" optim-agent";

struct link {
    GMutex turn;
    struct wire wire;
};

struct far_process {
    struct link *link;
    int number;
};

#define TAKE_TURN(link)                                                                            \
    G_GNUC_UNUSED g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&(link)->turn)

/* Adds the text of each file of optim_card, by its name. */
static bool add_package(cJSON *files, GError **err)
{
    const char *folder = paths_data("python/optim_card");
    g_autoptr(GArray) names = folder_walk(folder);

    strings_add_once(&names, AGENT_FILE);
    EACH (const char *, name, names) {
        if (!g_str_has_suffix(*name, ".py"))
            continue;
        g_autoptr(GBytes) text = file_read(path_join(folder, *name), err);

        if (!text)
            return false;
        cJSON_AddStringToObject(files, *name, g_bytes_get_data(text, NULL));
    }
    return true;
}

static bool start_agent(struct wire *wire, struct route *route, const struct place *place,
                        GError **err)
{
    const char *greeting = channel_new_mark();
    g_autoptr(cJSON) start = cJSON_CreateObject();
    cJSON *files = cJSON_AddObjectToObject(start, "files");

    cJSON_AddStringToObject(start, "greeting", greeting);
    if (!add_package(files, err))
        return false;
    const char *agent = cJSON_GetStringValue(cJSON_GetObjectItem(files, AGENT_FILE));
    const char *arguments[] = {internf("%zu", strlen(agent)), NULL};
    g_autofree char *line = cJSON_PrintUnformatted(start);

    if (!route_start(route, place, boot_script, arguments, &wire->channel, err))
        return false;
    g_string_append_printf(wire->channel.unsent, "%s%s\n", agent, line);
    if (channel_skip_to(&wire->channel, greeting)) {
        g_string_truncate(wire->channel.heard.errors, 0); /* what login scripts said */
        return true;
    }
    wire_hang_up(wire);
    return interrupt_check(err) && fail(err, STATUS_ENVIRONMENT, "cannot start Python on %s: %s",
                                        wire->name, channel_last_words(&wire->channel));
}

struct link *link_open(struct route *route, const struct place *place, GError **err)
{
    struct link *link = g_new0(struct link, 1);

    g_mutex_init(&link->turn);
    link->wire.name = route_name(route, place);
    if (!start_agent(&link->wire, route, place, err))
        g_clear_pointer(&link, link_close);
    return link;
}

void link_close(struct link *link)
{
    if (!link)
        return;
    wire_hang_up(&link->wire);
    channel_clear(&link->wire.channel);
    g_mutex_clear(&link->turn);
    g_free(link);
}

const char *link_folder(struct link *link, GError **err)
{
    TAKE_TURN(link);
    g_autoptr(cJSON) request = wire_request("folder");
    g_autoptr(cJSON) reply = wire_ask(&link->wire, request, "make a folder", err);

    return intern(cJSON_GetStringValue(cJSON_GetObjectItem(reply, "path")));
}

void link_remove(struct link *link, const char *far_path)
{
    TAKE_TURN(link);
    g_autoptr(cJSON) request = wire_request("remove");

    if (cJSON_AddStringToObject(request, "path", far_path))
        cJSON_Delete(wire_ask(&link->wire, request, "remove a file", NULL));
}

/* Also after a failure here, so that one there is not laid to the next transfer. */
static bool settle(struct link *link, bool sent, GError **err)
{
    return transfer_settle(&link->wire, sent ? err : NULL) && sent;
}

bool link_put(struct link *link, const char *path, const char *far_path, GError **err)
{
    TAKE_TURN(link);

    return settle(link, transfer_file(&link->wire, path, far_path, err), err);
}

bool link_put_all(struct link *link, const char *root, const GArray *paths, const char *far_root,
                  GError **err)
{
    TAKE_TURN(link);
    bool sent = true;

    for (guint i = 0; sent && i < LENGTH(paths); i++) {
        const char *name = *AT(paths, const char *, i);
        g_autofree char *path = g_build_filename(root, name, NULL);
        g_autofree char *far_path = g_build_filename(far_root, name, NULL);

        sent = transfer_entry(&link->wire, path, far_path, err);
    }
    return settle(link, sent, err);
}

bool link_get(struct link *link, const char *far_path, const char *path, GError **err)
{
    TAKE_TURN(link);

    return transfer_back(&link->wire, far_path, path, err);
}

static void add_words(cJSON *request, const char *key, const char *const *words)
{
    cJSON *list = cJSON_AddArrayToObject(request, key);

    for (; words && *words; words++)
        cJSON_AddItemToArray(list, cJSON_CreateString(*words));
}

static cJSON *command_request(const char *verb, const struct far_command *command)
{
    cJSON *request = wire_request(verb);

    cJSON_AddStringToObject(request, "script", command->script);
    add_words(request, "arguments", command->arguments);
    add_words(request, "environment", command->environment);
    if (command->folder)
        cJSON_AddStringToObject(request, "folder", command->folder);
    return request;
}

static int number_in(const cJSON *reply, const char *key)
{
    return (int)cJSON_GetNumberValue(cJSON_GetObjectItem(reply, key));
}

/* Sends a "run" or an "ask". `said` gets the process's own reply. */
static bool attend(struct link *link, cJSON *request, double timeout_s,
                   struct process_result *result, GString *said, GError **err)
{
    TAKE_TURN(link);

    *result = (struct process_result){.out = g_string_new(""), .errors = g_string_new("")};
    cJSON_AddNumberToObject(request, "timeout_s", timeout_s);
    g_autoptr(cJSON) ending = wire_ask(&link->wire, request, "run a command", err);

    if (!ending)
        return false;
    result->exit_code = number_in(ending, "exit_code");
    result->signal = number_in(ending, "signal");
    result->timed_out = cJSON_IsTrue(cJSON_GetObjectItem(ending, "timed_out"));
    return wire_receive_stream(&link->wire, result->out, err) &&
           wire_receive_stream(&link->wire, result->errors, err) &&
           wire_receive_stream(&link->wire, said, err);
}

bool link_run(struct link *link, const struct far_command *command, struct process_result *result,
              GError **err)
{
    g_autoptr(cJSON) request = command_request("run", command);
    g_autoptr(GString) nothing = g_string_new("");

    return attend(link, request, command->timeout_s, result, nothing, err);
}

struct far_process *far_start(struct link *link, const struct far_command *command, GError **err)
{
    TAKE_TURN(link);
    g_autoptr(cJSON) request = command_request("start", command);
    g_autoptr(cJSON) reply = wire_ask(&link->wire, request, "start a process", err);

    if (!reply)
        return NULL;
    struct far_process process = {link, number_in(reply, "process")};

    return g_memdup2(&process, sizeof process);
}

static cJSON *process_request(const char *verb, const struct far_process *process)
{
    cJSON *request = wire_request(verb);

    cJSON_AddNumberToObject(request, "process", process->number);
    return request;
}

bool far_ask(struct far_process *process, const cJSON *request, double timeout_s, cJSON **reply,
             struct process_result *result, GError **err)
{
    g_autoptr(cJSON) envelope = process_request("ask", process);
    g_autofree char *line = cJSON_PrintUnformatted(request);
    g_autoptr(GString) said = g_string_new("");

    *reply = NULL;
    cJSON_AddStringToObject(envelope, "line", line);
    if (!attend(process->link, envelope, timeout_s, result, said, err))
        return false;
    *reply = cJSON_Parse(said->str);
    return *reply || said->len == 0 ||
           fail(err, STATUS_ENVIRONMENT, "a process on %s gave a reply that is not JSON",
                process->link->wire.name);
}

void far_stop(struct far_process *process)
{
    if (!process)
        return;
    TAKE_TURN(process->link);
    g_autoptr(cJSON) request = process_request("stop", process);

    cJSON_Delete(wire_ask(&process->link->wire, request, "stop a process", NULL));
    g_free(process);
}

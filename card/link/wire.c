#include "card/link/wire.h"

#include <stdint.h>
#include <string.h>

/* For the agent to end its processes and remove its folder. It goes on without us. */
#define CLEANING_S 15.0

void wire_hang_up(struct wire *wire)
{
    channel_hang_up(&wire->channel, CLEANING_S);
}

static bool check(const struct wire *wire, GError **err)
{
    return interrupt_check(err) &&
           (!wire->loss ||
            fail(err, STATUS_ENVIRONMENT,
                 "the link to %s was lost: %s\nA run that was under way goes on with --resume.",
                 wire->name, wire->loss));
}

static bool lose(struct wire *wire, const char *cause, GError **err)
{
    wire_hang_up(wire);
    wire->loss = cause ? cause : channel_last_words(&wire->channel);
    return check(wire, err);
}

cJSON *wire_request(const char *verb)
{
    cJSON *request = cJSON_CreateObject();

    cJSON_AddStringToObject(request, "do", verb);
    return request;
}

bool wire_send_frame(struct wire *wire, const void *data, size_t size, GError **err)
{
    GString *unsent = wire->channel.unsent;
    uint32_t header = GUINT32_TO_BE((uint32_t)size);

    if (!check(wire, err))
        return false;
    wire->channel.last_moved = g_get_monotonic_time(); /* until now it owed nothing */
    g_string_append_len(unsent, (const char *)&header, sizeof header);
    g_string_append_len(unsent, data, (gssize)size);
    while (unsent->len >= WIRE_FRAME_SIZE)
        if (!channel_wait(&wire->channel))
            return lose(wire, NULL, err);
    return true;
}

bool wire_send(struct wire *wire, const cJSON *request, GError **err)
{
    g_autofree char *text = cJSON_PrintUnformatted(request);

    return wire_send_frame(wire, text, strlen(text), err);
}

static bool await(struct wire *wire, size_t size, GError **err)
{
    while (wire->channel.heard.out->len < size)
        if (!channel_wait(&wire->channel))
            return lose(wire, NULL, err);
    return true;
}

static bool lose_to_noise(struct wire *wire, GError **err)
{
    return lose(wire, "something other than optim's agent wrote to it", err);
}

bool wire_receive_frame(struct wire *wire, GString *into, GError **err)
{
    GString *heard = wire->channel.heard.out;
    uint32_t size = 0;

    if (!await(wire, sizeof size, err))
        return false;
    memcpy(&size, heard->str, sizeof size);
    size = GUINT32_FROM_BE(size);
    if (size > WIRE_FRAME_SIZE)
        return lose_to_noise(wire, err);
    if (!await(wire, sizeof size + size, err))
        return false;
    g_string_append_len(into, heard->str + sizeof size, size);
    g_string_erase(heard, 0, (gssize)(sizeof size + size));
    return true;
}

bool wire_receive_stream(struct wire *wire, GString *into, GError **err)
{
    size_t before;

    do {
        before = into->len;
        if (!wire_receive_frame(wire, into, err))
            return false;
    } while (into->len > before);
    return true;
}

cJSON *wire_ask(struct wire *wire, const cJSON *request, const char *deed, GError **err)
{
    g_autoptr(GString) text = g_string_new("");

    if (!wire_send(wire, request, err))
        return NULL;
    while (text->len == 0)
        if (!wire_receive_frame(wire, text, err))
            return NULL;
    g_autoptr(cJSON) reply = cJSON_Parse(text->str);
    const char *error = cJSON_GetStringValue(cJSON_GetObjectItem(reply, "error"));

    if (!reply)
        lose_to_noise(wire, err);
    else if (error)
        (void)fail(err, STATUS_ENVIRONMENT, "cannot %s on %s: %s", deed, wire->name, error);
    return error ? NULL : g_steal_pointer(&reply);
}

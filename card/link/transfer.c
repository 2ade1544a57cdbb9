#include "card/link/transfer.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_on_file(const char *deed, const char *path, int cause, GError **err)
{
    return fail(err, STATUS_ENVIRONMENT, "cannot %s %s: %s", deed, path, g_strerror(cause));
}

static cJSON *request_for(const char *verb, const char *far_path)
{
    cJSON *request = wire_request(verb);

    cJSON_AddStringToObject(request, "path", far_path);
    return request;
}

static bool send_content(struct wire *wire, int file, const char *path, GError **err)
{
    g_autofree char *buffer = g_malloc(WIRE_FRAME_SIZE);
    ssize_t size;

    while ((size = read(file, buffer, WIRE_FRAME_SIZE)) > 0)
        if (!wire_send_frame(wire, buffer, (size_t)size, err))
            return false;
    int cause = errno;

    return wire_send_frame(wire, "", 0, err) &&
           (size == 0 || fail_on_file("read", path, cause, err));
}

bool transfer_file(struct wire *wire, const char *path, const char *far_path, GError **err)
{
    g_autoptr(cJSON) request = request_for("put", far_path);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;

    if (file < 0)
        return fail_on_file("read", path, errno, err);
    bool is_regular = fstat(file, &status) == 0 && S_ISREG(status.st_mode);

    cJSON_AddBoolToObject(request, "is_executable", is_regular && status.st_mode & S_IXUSR);
    bool sent = is_regular ? wire_send(wire, request, err) && send_content(wire, file, path, err)
                           : fail(err, STATUS_ENVIRONMENT,
                                  "cannot read %s: it is not a regular file", path);

    close(file);
    return sent;
}

bool transfer_entry(struct wire *wire, const char *path, const char *far_path, GError **err)
{
    struct stat status;

    if (lstat(path, &status) != 0)
        return fail_on_file("read", path, errno, err);
    if (!S_ISLNK(status.st_mode))
        return !S_ISREG(status.st_mode) || transfer_file(wire, path, far_path, err);
    g_autofree char *target = g_file_read_link(path, err);
    g_autoptr(cJSON) request = request_for("put", far_path);

    return target && cJSON_AddStringToObject(request, "target", target) &&
           wire_send(wire, request, err) && wire_send_frame(wire, "", 0, err);
}

bool transfer_settle(struct wire *wire, GError **err)
{
    g_autoptr(cJSON) request = wire_request("settle");
    g_autoptr(cJSON) reply = wire_ask(wire, request, "write a file", err);

    return reply != NULL;
}

/* Reads the stream to its end even if it cannot be written; `*cause` is then an errno. */
static bool receive_content(struct wire *wire, FILE *file, int *cause, GError **err)
{
    g_autoptr(GString) frame = g_string_new("");

    do {
        if (!wire_receive_frame(wire, g_string_truncate(frame, 0), err))
            return false;
        if (!*cause && fwrite(frame->str, 1, frame->len, file) < frame->len)
            *cause = errno;
    } while (frame->len > 0);
    return true;
}

bool transfer_back(struct wire *wire, const char *far_path, const char *path, GError **err)
{
    g_autoptr(cJSON) request = request_for("get", far_path);
    g_autoptr(cJSON) reply =
        folder_create(path_parent(path), err) ? wire_ask(wire, request, "read a file", err) : NULL;

    if (!reply)
        return false;
    int mode = cJSON_IsTrue(cJSON_GetObjectItem(reply, "is_executable")) ? 0777 : 0666;
    g_autofree char *draft = g_build_filename(path_parent(path), ".optim-XXXXXX", NULL);
    int handle = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, mode);
    FILE *file = handle < 0 ? NULL : fdopen(handle, "w");
    int cause = file ? 0 : errno;
    bool received = receive_content(wire, file, &cause, err);

    if (file && fclose(file) != 0 && !cause)
        cause = errno;
    if (received && !cause && rename(draft, path) != 0)
        cause = errno;
    if (!received || cause)
        unlink(draft);
    return received && (!cause || fail_on_file("write", path, cause, err));
}

/* The bounds-checked C library calls of securec, which CANN's headers bring along. */
#pragma once

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>

using errno_t = int;
#ifndef EOK
#define EOK 0
#endif
#define ERANGE_AND_RESET 162
#define SECUREC_MEM_MAX_LEN 0x7fffffffUL

inline errno_t memset_s(void *to, size_t room, int byte, size_t bytes)
{
    if (!room || room > SECUREC_MEM_MAX_LEN)
        return ERANGE;
    if (!to)
        return EINVAL;
    memset(to, byte, bytes < room ? bytes : room);
    return bytes <= room ? EOK : ERANGE_AND_RESET;
}

/* What does not fit is not copied in part: the destination is cleared. */
inline errno_t memmove_s(void *to, size_t room, const void *from, size_t bytes)
{
    if (!room || room > SECUREC_MEM_MAX_LEN)
        return ERANGE;
    if (!to || !from)
        return EINVAL;
    if (bytes > room)
        return memset_s(to, room, 0, bytes);
    memmove(to, from, bytes);
    return EOK;
}

inline errno_t memcpy_s(void *to, size_t room, const void *from, size_t bytes)
{
    return memmove_s(to, room, from, bytes);
}

inline errno_t strncpy_s(char *to, size_t room, const char *from, size_t most)
{
    if (!to || !from)
        return EINVAL;

    size_t length = strnlen(from, most);
    if (length >= room)
        return memset_s(to, room, 0, length + 1);
    memmove(to, from, length);
    to[length] = '\0';
    return EOK;
}

inline errno_t strcpy_s(char *to, size_t room, const char *from)
{
    return strncpy_s(to, room, from, room);
}

/* These return the length, or -1 if the text was cut short. */
inline int vsnprintf_s(char *to, size_t room, size_t most, const char *format, va_list arguments)
{
    size_t limit = most < room ? most + 1 : room;
    int length = vsnprintf(to, limit, format, arguments);

    return size_t(length) < limit ? length : -1;
}

template <class... Values>
int snprintf_s(char *to, size_t room, size_t most, const char *format, Values... values)
{
    size_t limit = most < room ? most + 1 : room;
    int length = snprintf(to, limit, format, values...);

    return size_t(length) < limit ? length : -1;
}

template <class... Values>
int sprintf_s(char *to, size_t room, const char *format, Values... values)
{
    return snprintf_s(to, room, room, format, values...);
}

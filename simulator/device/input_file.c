/* See input_file.h. */
#include "simulator/device/input_file.h"

#include "base/error.h"
#include "simulator/device/allocation.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LEAST_MAPPED_BYTES = 128 << 10, ENTRIES_AT_A_TIME = 4096 };

/* Of an entry in /proc/self/pagemap: see proc(5). */
#define PAGE_IS_IN_USE (UINT64_C(3) << 62) /* present or swapped */
#define PAGE_IS_OF_A_FILE (UINT64_C(1) << 61)

static bool read_at(int file, void *to, size_t bytes, size_t offset)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t count = pread(file, (char *)to + done, bytes - done, (off_t)(offset + done));

        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

/* The last page is always the process's own, since it holds the padding too. */
static void map_pages(struct allocation *allocation, int file)
{
    size_t page = (size_t)getpagesize();
    size_t bytes = (allocation->bytes - 1) / page * page;

    if (mmap(allocation->base, bytes, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file, 0) != MAP_FAILED)
        allocation->mapped_bytes = bytes;
}

static bool fill(struct allocation *allocation, int file, bool is_writable)
{
    struct stat facts;

    if (fstat(file, &facts) != 0 || (size_t)facts.st_size != allocation->bytes)
        return false;
    if (!is_writable && allocation->bytes >= LEAST_MAPPED_BYTES)
        map_pages(allocation, file);
    if (!allocation->mapped_bytes)
        allocation_prepare_pages(allocation);
    return read_at(file, allocation->base + allocation->mapped_bytes,
                   allocation->bytes - allocation->mapped_bytes, allocation->mapped_bytes);
}

bool input_file_load(void *base, const char *path, bool is_writable, GError **err)
{
    struct allocation *allocation = allocation_at(base);
    int file = open(path, O_RDONLY | O_CLOEXEC);

    if (file < 0)
        return fail(err, STATUS_ENVIRONMENT, "cannot read %s: %s", path, g_strerror(errno));

    bool is_whole = fill(allocation, file, is_writable);

    close(file);
    return is_whole || fail(err, STATUS_ENVIRONMENT, "%s does not hold the %zu bytes of its tensor",
                            path, allocation->bytes);
}

/* Of `count` pages from the one numbered `first`, how many come before one that is the process's
 * own; SIZE_MAX if that cannot be told. */
static size_t pages_before_own(int table, size_t first, size_t count)
{
    uint64_t entries[ENTRIES_AT_A_TIME] = {0};

    for (size_t done = 0; done < count; done += ENTRIES_AT_A_TIME) {
        size_t part = MIN(count - done, ENTRIES_AT_A_TIME);

        if (!read_at(table, entries, part * sizeof *entries, (first + done) * sizeof *entries))
            break;
        for (size_t i = 0; i < part; i++)
            if (entries[i] & PAGE_IS_IN_USE && !(entries[i] & PAGE_IS_OF_A_FILE))
                return done + i;
    }
    return SIZE_MAX;
}

/* A store makes a mapped page the process's own. A table that does not show even the last page as
 * such, as under an emulator, is not believed. */
size_t input_file_untouched(const void *base)
{
    const struct allocation *allocation = allocation_at(base);
    size_t page = (size_t)getpagesize();
    int table = allocation->mapped_bytes ? open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC) : -1;

    if (table < 0)
        return 0;

    size_t pages =
        pages_before_own(table, (uintptr_t)base / page, allocation->mapped_bytes / page + 1);

    close(table);
    return pages == SIZE_MAX ? 0 : pages * page;
}

void input_file_drop_pages(void *base)
{
    size_t bytes = input_file_untouched(base);

    if (bytes > 0)
        madvise(base, bytes, MADV_DONTNEED);
}

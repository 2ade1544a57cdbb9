/* Copies of what a host declares, which outlive the declaration. */
#pragma once

#include "abi.h"

#include <initializer_list>
#include <vector>

namespace optim
{
/* A list in braces or in a container, copied as elements of type Kept for the life of the process.
 */
template <class T, class Kept = T>
struct KeptList : optim_list {
    KeptList(std::initializer_list<T> items = {}) { keep(items); }
    KeptList(const std::vector<T> &items) { keep(items); }

private:
    template <class Items>
    void keep(const Items &items)
    {
        Kept *copy = new Kept[items.size()];

        count = 0;
        for (const T &item : items)
            copy[count++] = Kept(item);
        data = optim_keep(copy, count * sizeof(Kept));
        delete[] copy;
    }
};

template <class T>
const void *kept(const T &value)
{
    return optim_keep(&value, sizeof value);
}

inline const char *kept_string(const char *text)
{
    return static_cast<const char *>(optim_keep(text, text ? __builtin_strlen(text) : 0));
}
} // namespace optim

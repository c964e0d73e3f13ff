/* Finding an asset by a path that another asset gives. */
#include "kea_private.h"

#include <string.h>

enum { KEA_SHORT_PATH = 1024 };

/* The length of `name` without its last part. What is left is empty, or ends with a slash. */
static size_t kea_parent_length(const char *name, size_t length)
{
    while (length > 0 && !kea_is_slash(name[length - 1]))
        length--;
    return length;
}

/* Appends `path` to the folder in the first `length` bytes of `name`. Returns 0 if the path climbs
 * out of the pack, or names a folder. */
static int kea_follow_path(char *name, size_t length, const char *path)
{
    for (;;) {
        size_t part = 0;
        int is_dots;
        while (path[part] && !kea_is_slash(path[part]))
            part++;
        is_dots = part <= 2 && memcmp(path, "..", part) == 0;
        if (!path[part]) {
            memcpy(name + length, path, part + 1);
            return !is_dots;
        }
        if (!is_dots) {
            memcpy(name + length, path, part);
            length += part;
            name[length++] = '/';
        } else if (part == 2) {
            if (length == 0)
                return 0;
            length = kea_parent_length(name, length - 1);
        }
        path += part + 1;
    }
}

kea_status kea_find_relative(const kea_pack *pack, const kea_asset *from, const char *path,
                             kea_asset *out)
{
    char room[KEA_SHORT_PATH], *name;
    const char *folder = kea_is_slash(path[0]) ? "" : from->name;
    size_t length, size;
    kea_status status;
    memset(out, 0, sizeof *out); /* not sooner, since it may be `from` */
    if (!folder)
        return KEA_NO_NAMES;
    length = kea_parent_length(folder, strlen(folder));
    size = length + strlen(path) + 1;
    name = size <= sizeof room ? room : (char *)kea_allocate(pack, size);
    if (!name)
        return KEA_OUT_OF_MEMORY;
    memcpy(name, folder, length);
    status = kea_follow_path(name, length, path)
                 ? kea_find_name(pack, name, out)
                 : kea_tell(pack, KEA_LOOKUP_NAME, kea_name_guid(path), path, KEA_NOT_FOUND);
    if (name != room)
        kea_release(pack, name);
    return status;
}

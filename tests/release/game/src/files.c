/* A program of its own, which reads a pack as an engine reads files. */
#include "game.h"

#ifdef FILES
int main(int count, char **arguments)
{
    kea_pack *pack;
    kea_list_entry first;
    kea_asset asset;
    kea_stream *stream;
    void *text;
    size_t entries, done;
    char path[MOST], byte;
    if (count < 3 || kea_open_appended(arguments[0], NULL, &pack))
        return 1;
    kea_close(pack);
    if (kea_open_at(arguments[1], 0, NULL, &pack) || kea_mount_at(pack, arguments[1], 0) ||
        kea_list(pack, arguments[2], &first, 1, &entries))
        return 2;
    snprintf(path, sizeof path, "../%s/./%s", arguments[2], first.name);
    if (kea_find_relative(pack, &first.asset, path, &asset) || kea_load(pack, &asset, &text) ||
        kea_stream_open(pack, &asset, &stream))
        return 3;
    kea_stream_seek(stream, kea_stream_size(stream) - 1);
    if (kea_stream_read(stream, &byte, 1, &done) || byte != ((char *)text)[asset.size - 1])
        return 4;
    printf("%zu entries; %s has %" PRIu64 " bytes\n", entries, first.name, kea_stream_tell(stream));
    kea_stream_close(stream);
    kea_free(pack, text);
    kea_close(pack);
    return 0;
}
#endif

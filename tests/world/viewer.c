/* viewer PACK MAP describe | damage | compare PNG MILLISECONDS */
#include "viewer.h"

#include <stdlib.h>
#include <string.h>

void must(kea_status status)
{
    if (status != KEA_OK) {
        fprintf(stderr, "%s\n", kea_status_text(status));
        exit(1);
    }
}

/* Reads an exact, misaligned copy, so that the sanitizers see any slip. */
static int is_refused(FILE *sink, const unsigned char *bytes, size_t size)
{
    unsigned char *copy = malloc(size + 1);
    if (!copy)
        abort();
    memcpy(copy + 1, bytes, size);
    kea_world world;
    int refused = kea_world_open(copy + 1, size, &world) != KEA_OK || describe(sink, NULL, &world);
    free(copy);
    return refused;
}

static void damage(unsigned char *bytes, size_t size)
{
    FILE *sink = fopen("/dev/null", "w");
    if (!sink)
        abort();
    size_t cuts = 0, changes = 0;
    for (size_t length = 0; length < size; length++)
        cuts += (size_t)is_refused(sink, bytes, length);
    for (size_t at = 0; at + 4 <= size; at += 4) {
        uint32_t old;
        memcpy(&old, bytes + at, 4);
        const uint32_t values[] = {0, old + 1, (uint32_t)size - 1, 0x7fffffff, UINT32_MAX};
        for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
            memcpy(bytes + at, &values[i], 4);
            changes += (size_t)is_refused(sink, bytes, size);
        }
        memcpy(bytes + at, &old, 4);
    }
    printf("%zu %zu %zu %d\n", size, cuts, changes, is_refused(sink, bytes, size));
    fclose(sink);
}

int main(int count, char **arguments)
{
    kea_pack *pack;
    kea_asset asset;
    kea_world world;
    if (count < 4)
        return 2;
    must(kea_open(arguments[1], NULL, &pack));
    must(kea_find_name(pack, arguments[2], &asset));
    unsigned char *bytes = malloc(asset.size);
    must(kea_read(pack, &asset, 0, bytes, asset.size));
    must(kea_world_open(bytes, asset.size, &world));
    size_t faults = 0;
    if (count == 6)
        printf("%d\n", compare(pack, &world, arguments[4], strtoull(arguments[5], NULL, 10)));
    else if (strcmp(arguments[3], "damage") == 0)
        damage(bytes, asset.size);
    else
        faults = describe(stdout, pack, &world);
    free(bytes);
    kea_close(pack);
    return faults != 0;
}

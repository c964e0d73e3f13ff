/* reload PACK FILE NAME: plays a game beside `keapack watch`. Prints three medians, in seconds:
 * from saving the file to reading its asset, of a refresh with nothing new, and of one stat. */
#include "bench/common.h"
#include "kea.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SAVES = 51, CALLS = 100000, ROUNDS = 5, LONGEST_WAIT = 60 };

static double save_and_read(kea_pack *pack, const char *path, const char *name)
{
    char text[64], seen[64] = "";
    double start = seconds_now();
    snprintf(text, sizeof text, "%.9f", start);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fputs(text, file) >= 0 && fclose(file) == 0);
    while (strcmp(seen, text) != 0) {
        size_t changed;
        kea_asset asset;
        usleep(100);
        REQUIRE(kea_refresh(pack, &changed) == KEA_OK && seconds_now() - start < LONGEST_WAIT);
        if (changed && kea_find_name(pack, name, &asset) == KEA_OK && asset.size == strlen(text))
            REQUIRE(kea_read(pack, &asset, 0, seen, (size_t)asset.size) == KEA_OK);
    }
    return seconds_now() - start;
}

int main(int count, char **arguments)
{
    kea_pack *pack;
    REQUIRE(count == 4 && kea_open(arguments[1], NULL, &pack) == KEA_OK);
    double saves[SAVES], refreshes[ROUNDS], stats[ROUNDS];
    for (size_t i = 0; i < SAVES; i++) {
        usleep(20000);
        saves[i] = save_and_read(pack, arguments[2], arguments[3]);
    }
    for (size_t round = 0; round < ROUNDS; round++) {
        size_t changed;
        struct stat status;
        double start = seconds_now();
        for (size_t i = 0; i < CALLS; i++)
            REQUIRE(kea_refresh(pack, &changed) == KEA_OK && !changed);
        refreshes[round] = (seconds_now() - start) / CALLS;
        start = seconds_now();
        for (size_t i = 0; i < CALLS; i++)
            REQUIRE(stat(arguments[1], &status) == 0);
        stats[round] = (seconds_now() - start) / CALLS;
    }
    printf("%.9f %.12f %.12f\n", median(saves, SAVES), median(refreshes, ROUNDS),
           median(stats, ROUNDS));
    kea_close(pack);
    return 0;
}

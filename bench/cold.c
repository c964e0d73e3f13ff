/* cold play PACK NAME: loads that asset with all that it needs, and prints the trace.
 * cold plain|ahead PACK FOLDER TRACE: prints the median seconds that it takes to load the
 * trace's assets with a cold page cache, from the pack and from the folder. With `ahead`, each side
 * first tells the system of all that it will read. */
#include "bench/common.h"
#include "kea.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ROUNDS = 21, MOST_ASSETS = 4096, LONGEST_NAME = 256, LARGEST = 32 << 20 };

static const char *pack_path;
static int folder;
static bool reads_ahead;
static char names[MOST_ASSETS][LONGEST_NAME];
static size_t count;
static kea_asset assets[MOST_ASSETS];
static unsigned char bytes[LARGEST];

static void log_lookup(void *context, const kea_lookup *lookup)
{
    (void)context;
    printf("name hit %016" PRIx64 " %s\n", lookup->guid, lookup->name);
}

/* A game reads a file before those that it names, which is the reverse of the load order. */
static void play(const char *name)
{
    kea_pack *pack;
    kea_asset asset;
    kea_options options = {.size = sizeof options, .on_lookup = log_lookup};
    REQUIRE(kea_open(pack_path, &options, &pack) == KEA_OK);
    REQUIRE(kea_find_name(pack, name, &asset) == KEA_OK);
    REQUIRE(kea_load_order(pack, &asset, assets, MOST_ASSETS, &count) == KEA_OK);
    REQUIRE(count <= MOST_ASSETS);
    for (size_t i = count - 1; i-- > 0;)
        REQUIRE(kea_find_name(pack, assets[i].name, &asset) == KEA_OK);
    kea_close(pack);
}

static void read_trace(const char *path)
{
    FILE *file = fopen(path, "r");
    REQUIRE(file);
    while (count < MOST_ASSETS && fscanf(file, "%*s %*s %*s %255[^\n]", names[count]) == 1)
        count++;
    REQUIRE(count > 0 && feof(file));
    fclose(file);
}

/* Returns whether the page cache then has none of the file. */
static bool try_to_drop(int file, size_t size)
{
    static unsigned char resident[1 << 20];
    size_t page = (size_t)sysconf(_SC_PAGESIZE), pages = (size + page - 1) / page;
    REQUIRE(pages <= sizeof resident && posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED) == 0);
    void *mapping = mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0);
    REQUIRE(mincore(mapping, size, resident) == 0 && munmap(mapping, size) == 0);
    while (pages > 0 && !(resident[pages - 1] & 1))
        pages--;
    return pages == 0;
}

/* Pages that are still being read ahead cannot be dropped yet. Folders and inodes stay in memory,
 * which favours the loose files. */
static void drop(int parent, const char *path)
{
    struct stat facts;
    int file = openat(parent, path, O_RDONLY);
    REQUIRE(file >= 0 && fstat(file, &facts) == 0);
    for (int tries = 0; facts.st_size && !try_to_drop(file, (size_t)facts.st_size); tries++) {
        REQUIRE(tries < 100);
        usleep(10000);
    }
    close(file);
}

static uint64_t sample(uint64_t sum, size_t size)
{
    return sum * 31 + size + (size ? bytes[0] + bytes[size / 2] + bytes[size - 1] : 0U);
}

static uint64_t load_packed(void)
{
    kea_pack *pack;
    uint64_t sum = 0;
    REQUIRE(kea_open(pack_path, NULL, &pack) == KEA_OK);
    for (size_t i = 0; i < count; i++)
        REQUIRE(kea_find_name(pack, names[i], &assets[i]) == KEA_OK && assets[i].size <= LARGEST);
    if (reads_ahead)
        REQUIRE(kea_prefetch(pack, assets, count) == KEA_OK);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(kea_read(pack, &assets[i], 0, bytes, assets[i].size) == KEA_OK);
        sum = sample(sum, assets[i].size);
    }
    kea_close(pack);
    return sum;
}

static uint64_t load_loose(void)
{
    uint64_t sum = 0;
    for (size_t i = 0; reads_ahead && i < count; i++) {
        int file = openat(folder, names[i], O_RDONLY);
        REQUIRE(file >= 0 && posix_fadvise(file, 0, 0, POSIX_FADV_WILLNEED) == 0);
        close(file);
    }
    for (size_t i = 0; i < count; i++) {
        struct stat facts;
        int file = openat(folder, names[i], O_RDONLY);
        REQUIRE(file >= 0 && fstat(file, &facts) == 0 && facts.st_size <= LARGEST);
        REQUIRE(read(file, bytes, (size_t)facts.st_size) == facts.st_size);
        close(file);
        sum = sample(sum, (size_t)facts.st_size);
    }
    return sum;
}

static void compare(void)
{
    double seconds[2][ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        uint64_t sums[2];
        for (size_t side = 0; side < 2; side++) {
            drop(AT_FDCWD, pack_path);
            for (size_t i = 0; i < count; i++)
                drop(folder, names[i]);
            double start = seconds_now();
            sums[side] = side == 0 ? load_packed() : load_loose();
            seconds[side][round] = seconds_now() - start;
        }
        REQUIRE(sums[0] == sums[1]);
    }
    printf("%.9f %.9f\n", median(seconds[0], ROUNDS), median(seconds[1], ROUNDS));
}

int main(int argument_count, char **arguments)
{
    REQUIRE(argument_count >= 4);
    pack_path = arguments[2];
    if (strcmp(arguments[1], "play") == 0) {
        play(arguments[3]);
        return 0;
    }
    REQUIRE(argument_count == 5);
    reads_ahead = strcmp(arguments[1], "ahead") == 0;
    folder = open(arguments[3], O_RDONLY | O_DIRECTORY);
    REQUIRE(folder >= 0);
    read_trace(arguments[4]);
    sync(); /* a page that has yet to be written cannot be dropped */
    compare();
    return 0;
}

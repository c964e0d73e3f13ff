/* generate FOLDER COUNT: the assets of a made-up game, the same every time.
 *
 * A room is a folder of 100 files, and a zone is 100 rooms. Ten files in a room are levels. Those
 * use the other ninety and a few from any room, and lead on to further levels, so that the very
 * first reaches everything. The others' sizes are log-normal, with a median of 1.5 kB and a mean of
 * 3 kB. A third of them are text, and the rest do not compress, like most media. */
#include "bench/common.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ROOM = 100, LEVELS = 10, ROOMS_A_ZONE = 100, LARGEST = 1 << 20, PATH_SIZE = 64 };

static uint64_t seed = 1;

static size_t below(size_t limit)
{
    return (size_t)(next_random(&seed) % limit);
}

static size_t random_size(void)
{
    double u = (double)(below(1 << 30) + 1) / (1 << 30), v = (double)below(1 << 30) / (1 << 30);
    double size = 1500 * exp(1.2 * sqrt(-2 * log(u)) * cos(2 * M_PI * v));
    return size < LARGEST ? (size_t)size : LARGEST;
}

static void name_file(char *path, size_t room, size_t file)
{
    static const char *const kinds[] = {"script", "mesh", "sound"};
    int length =
        snprintf(path, PATH_SIZE, "z%03zu/r%02zu/", room / ROOMS_A_ZONE, room % ROOMS_A_ZONE);
    snprintf(path + length, PATH_SIZE - (size_t)length, "%s_%zu.%s",
             file < LEVELS ? "level" : kinds[file % 3], file,
             file < LEVELS ? "level"
             : file % 3    ? "bin"
                           : "txt");
}

static void write_use(FILE *out, size_t room, size_t file)
{
    char path[PATH_SIZE];
    name_file(path, room, file);
    fprintf(out, "use \"/%s\" at %zu %zu\n", path, below(4096), below(4096));
}

static void write_level(FILE *out, size_t room, size_t file, size_t rooms)
{
    for (size_t used = file + LEVELS; used < ROOM; used += LEVELS)
        write_use(out, room, used);
    for (int i = 0; i < 3; i++) {
        size_t elsewhere = below(rooms);
        write_use(out, elsewhere, below(ROOM));
    }
    if (file + 1 < LEVELS)
        write_use(out, room, file + 1);
    else if (room + 1 < rooms)
        write_use(out, room + 1, 0);
}

static void write_text(FILE *out, size_t size)
{
    static const char *const words[] = {"speed",  "health", "spawn",  "sprite", "offset", "frames",
                                        "damage", "radius", "colour", "delay",  "chance", "target"};
    for (size_t done = 0; done < size;) {
        const char *word = words[below(sizeof words / sizeof *words)];
        done += (size_t)fprintf(out, "%s = %zu\n", word, below(1000));
    }
}

static void write_noise(FILE *out, size_t size)
{
    for (size_t done = 0; done < size; done += sizeof(uint64_t))
        fwrite(&(uint64_t){next_random(&seed)}, sizeof(uint64_t), 1, out);
}

static void make_room(size_t room, size_t rooms)
{
    char path[PATH_SIZE];
    name_file(path, room, 0);
    for (char *c = path; *c; c++) {
        if (*c != '/')
            continue;
        *c = '\0';
        REQUIRE(mkdir(path, 0777) == 0 || errno == EEXIST);
        *c = '/';
    }
    for (size_t file = 0; file < ROOM; file++) {
        name_file(path, room, file);
        FILE *out = fopen(path, "wb");
        REQUIRE(out);
        if (file < LEVELS)
            write_level(out, room, file, rooms);
        else
            (file % 3 ? write_noise : write_text)(out, random_size());
        REQUIRE(fclose(out) == 0);
    }
}

int main(int count, char **arguments)
{
    REQUIRE(count == 3 && mkdir(arguments[1], 0777) == 0 && chdir(arguments[1]) == 0);
    size_t rooms = strtoul(arguments[2], NULL, 10) / ROOM;
    for (size_t room = 0; room < rooms; room++)
        make_room(room, rooms);
    return 0;
}

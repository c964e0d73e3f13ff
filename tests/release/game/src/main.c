/* game path|memory|io PACK... */
#include "game.h"

#if defined FROM_SKU && !(FROM_GAME == 1 && defined FROM_CFLAGS)
#error "a SKU's lists add to the game's"
#endif

typedef struct file {
    unsigned char *bytes;
    size_t size;
    int closed;
} file;

typedef struct tally {
    long held;
    unsigned kinds, misses;
} tally;

int FILE_COUNT;

void must(int holds, const char *text, const char *source, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: %s\n", source, line, text);
    exit(1);
}

static void *allocate(void *context, size_t size)
{
    ((tally *)context)->held++;
    return malloc(size);
}

static void release(void *context, void *memory)
{
    ((tally *)context)->held--;
    free(memory);
}

static void on_lookup(void *context, const kea_lookup *lookup)
{
    tally *seen = context;
    seen->kinds |= 1u << lookup->kind;
    if (lookup->status == KEA_NOT_FOUND && lookup->kind == KEA_LOOKUP_NAME)
        seen->misses += lookup->guid == kea_name_guid(lookup->name);
}

static kea_status read_at(void *context, uint64_t offset, void *buffer, size_t length)
{
    memcpy(buffer, ((file *)context)->bytes + offset, length);
    return KEA_OK;
}

static void close_file(void *context)
{
    ((file *)context)->closed = 1;
}

static kea_status add(const char *way, const char *path, file *loaded, const kea_options *options,
                      kea_pack **pack)
{
    if (!strcmp(way, "path"))
        return *pack ? kea_mount(*pack, path) : kea_open(path, options, pack);
    FILE *stream = fopen(path, "rb");
    MUST(stream != NULL);
    loaded->bytes = malloc(1 << 16);
    loaded->size = fread(loaded->bytes, 1, 1 << 16, stream);
    fclose(stream);
    if (!strcmp(way, "memory"))
        return *pack ? kea_mount_memory(*pack, loaded->bytes, loaded->size)
                     : kea_open_memory(loaded->bytes, loaded->size, options, pack);
    kea_io io = {.size = loaded->size, .context = loaded, .read = read_at, .close = close_file};
    return *pack ? kea_mount_io(*pack, &io) : kea_open_io(&io, options, pack);
}

static void print_pack(const kea_pack *pack)
{
    kea_pack_info info;
    kea_get_pack_info(pack, &info);
    MUST(info.size > 0 && info.block_size > 0 && info.format_version >= 1);
    MUST(info.file_count >= (uint32_t)FILE_COUNT && info.missing_volumes == 0);
    MUST(info.asset_count == kea_asset_count(pack));
    printf("kesa " GUID ", ket " GUID "\n", info.kesa_version, info.ket_version);
    print_assets(pack);
    ask_questions(pack);
}

int main(int count, char **arguments)
{
    static file files[MOST];
    tally seen = {0};
    kea_options options = {sizeof options, &seen, allocate, release, on_lookup};
    kea_pack *pack = NULL;
    for (; FILE_COUNT < count - 2; FILE_COUNT++) {
        const char *path = arguments[FILE_COUNT + 2];
        kea_status status = add(arguments[1], path, &files[FILE_COUNT], &options, &pack);
        if (status != KEA_OK) {
            fprintf(stderr, "status %d: %s\n", status, kea_status_text(status));
            kea_close(pack);
            return 1;
        }
    }
    size_t changed = 1, listed = 1;
    OK(kea_refresh(pack, &changed));
    OK(kea_changes(pack, NULL, 0, &listed));
    MUST(changed == 0 && listed == 0);
    print_pack(pack);
    kea_close(pack);
    MUST(seen.held == 0 && seen.kinds == 0x7e && seen.misses == 1);
    for (int at = 0; at < FILE_COUNT; at++) {
        MUST(files[at].closed == !strcmp(arguments[1], "io"));
        free(files[at].bytes);
    }
    return 0;
}

#include "packager/cache/traffic.h"

#include "base/hash.h"
#include "base/output.h"
#include "base/path.h"

#include <string.h>

#define FILE_NAME "traffic"

typedef struct record {
    kp_traffic totals;
    uint64_t check;
} record;

kp_traffic kp_read_traffic(const char *folder)
{
    kp_diag ignored = {0};
    kp_buffer file = {0};
    record r = {0};
    if (kp_read_file(kp_path_join(&ignored.arena, folder, FILE_NAME), NULL, &file, &ignored) &&
        file.size == sizeof r)
        memcpy(&r, file.data, sizeof r);
    kp_buffer_free(&file);
    kp_diag_free(&ignored);
    return r.check == kp_hash(&r.totals, sizeof r.totals) ? r.totals : (kp_traffic){0};
}

void kp_add_traffic(const char *folder, kp_traffic more)
{
    if (!memcmp(&more, &(kp_traffic){0}, sizeof more))
        return;
    kp_diag ignored = {0};
    kp_output output;
    /* An open output keeps other processes out, so the old totals are read after it. */
    if (kp_output_open(&output, kp_path_join(&ignored.arena, folder, FILE_NAME), &ignored)) {
        kp_traffic old = kp_read_traffic(folder);
        record r = {{old.hits + more.hits, old.misses + more.misses, old.stored + more.stored,
                     old.bytes_fetched + more.bytes_fetched, old.bytes_sent + more.bytes_sent}};
        r.check = kp_hash(&r.totals, sizeof r.totals);
        if (kp_output_write_at(&output, 0, &r, sizeof r, &ignored))
            kp_output_commit(&output, &ignored);
        else
            kp_output_abandon(&output);
    }
    kp_diag_free(&ignored);
}

void kp_clear_traffic(const char *folder)
{
    kp_diag ignored = {0};
    kp_remove_file(kp_path_join(&ignored.arena, folder, FILE_NAME), &ignored);
    kp_diag_free(&ignored);
}

#include "packager/plan/weights.h"

#include "base/output.h"

#include <string.h>

bool kp_write_weights(const kp_plan *plan, uint64_t *hash, kp_diag *diag)
{
    kp_buffer rows = {0}, path = {0};
    for (uint32_t i = 0; i < plan->catalog->assets.count; i++)
        if (kp_ships(plan, i))
            kp_append(&rows, &plan->weights[i], sizeof *plan->weights);
    *hash = kp_hash(kp_buffer_text(&rows), rows.size);
    kp_append_format(&path, KP_WEIGHTS_PATH, plan->project->location.state, plan->sku->name);
    bool ok = kp_write_file(path.data, rows.data, rows.size, diag);
    kp_buffer_free(&rows);
    kp_buffer_free(&path);
    return ok;
}

bool kp_read_weights(kp_plan *plan, uint64_t hash)
{
    kp_buffer rows = {0};
    kp_diag ignored = {0};
    const char *path = kp_arena_format(&plan->arena, KP_WEIGHTS_PATH, plan->project->location.state,
                                       plan->sku->name);
    bool ok = kp_read_file(path, NULL, &rows, &ignored) &&
              rows.size == plan->graph.reached.count * sizeof *plan->weights &&
              kp_hash(kp_buffer_text(&rows), rows.size) == hash;
    plan->weights = kp_alloc(plan->catalog->assets.count, sizeof *plan->weights);
    for (size_t i = 0, row = 0; ok && i < plan->catalog->assets.count; i++)
        if (kp_ships(plan, (uint32_t)i))
            memcpy(&plan->weights[i], rows.data + row++ * sizeof *plan->weights,
                   sizeof *plan->weights);
    kp_buffer_free(&rows);
    kp_diag_free(&ignored);
    return ok;
}

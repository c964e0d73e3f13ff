/* replan SKU FILE LINE: in the current folder's project, keeps a workspace open, adds the line to
 * the file and takes it out again, and prints the median seconds from such an edit to its plan. */
#include "base/clock.h"
#include "bench/common.h"
#include "packager/workspace/workspace.h"

#include <string.h>

enum { RUNS = 201 };

static size_t plan(kp_workspace *workspace, const char *sku)
{
    kp_diag diag = {0};
    const kp_plan *made = kp_workspace_plan(workspace, sku, NULL, &diag);
    REQUIRE(made && !diag.messages.count);
    return made->graph.reached.count;
}

static void save(const char *path, const kp_buffer *text, const char *line, unsigned run)
{
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(text->data, 1, text->size, file) == text->size);
    if (line)
        fprintf(file, "%s\n# %u %.6f\n", line, run, seconds_now());
    REQUIRE(fclose(file) == 0);
    /* The workspace would wait for the file clock's tick to end, at any size of project. That would
     * hide how its own time grows. */
    kp_wait_past_recent_writes();
}

int main(int count, char **arguments)
{
    REQUIRE(count == 4);
    const char *sku = arguments[1], *path = arguments[2];
    kp_buffer text = {0};
    REQUIRE(kp_read_file(path, NULL, &text, &(kp_diag){0}));
    kp_workspace workspace;
    kp_open_workspace(&workspace,
                      &(kp_workspace_options){KP_HERE, .running = {.cache_limit = UINT64_MAX,
                                                                   .keeps_work = true,
                                                                   .stays_open = true,
                                                                   .jobs = 2}});
    size_t before = plan(&workspace, sku);
    double seconds[RUNS];
    for (unsigned run = 0; run < RUNS; run++) {
        kp_end_workspace_request(&workspace);
        save(path, &text, run % 2 ? "" : arguments[3], run);
        double start = seconds_now();
        kp_note_changes(&workspace, &(kp_strings){&path, 1});
        size_t after = plan(&workspace, sku);
        seconds[run] = seconds_now() - start;
        REQUIRE((after > before) == (run % 2 == 0));
    }
    save(path, &text, NULL, 0);
    kp_close_workspace(&workspace);
    printf("%.9f\n", median(seconds, RUNS));
    return 0;
}

/* A farm's jobs. One that is taken names no file outside its folder, can be shared out, and is
 * written back as the same bytes. */
#include "base/path.h"
#include "base/text.h"
#include "packager/farm/shares.h"
#include "tests/fuzz/fuzz.h"

static void check_file(kp_job *job, const kp_job_file *file)
{
    char *path = kp_arena_format(&job->arena, "/top/%s", file->name);
    kp_path_tidy(path);
    const char *below = kp_path_below("/top", path);
    REQUIRE(below && below[0] && kp_equal(below, file->name));
    REQUIRE(file->object < job->objects.count);
}

static void check_job(kp_job *job, unsigned tasks)
{
    KP_EACH (tool, &job->tool_files)
        check_file(job, &tool->file);
    uint32_t *owners = kp_share_out(job, tasks);
    KP_EACH (run, &job->runs) {
        REQUIRE(owners[run - job->runs.items] < tasks && run->cooker < job->cookers.count);
        fuzz_touch(job->cookers.items[run->cooker].cooker.run.items[0]);
        check_file(job, &run->input);
        KP_EACH (file, &run->ingredients)
            check_file(job, file);
    }
    free(owners);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kp_job job;
    kp_diag diag = {0};
    if (fuzz_verdict(kp_parse_job(data, size, &job, &diag), &diag)) {
        check_job(&job, (unsigned)(size % 5) + 1);
        kp_buffer again = {0};
        kp_append_job(&again, &job);
        REQUIRE(again.size == size && memcmp(again.data, data, size) == 0);
        kp_buffer_free(&again);
    }
    kp_free_job(&job);
    return 0;
}

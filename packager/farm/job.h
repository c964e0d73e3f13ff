/* A job: runs of cookers, with all that another machine needs to do them. It lies in the team's
 * cache, and other builds of keapack read it. */
#pragma once

#include "packager/project/project.h"
#include "packager/remote/remote.h"

enum { KP_MOST_TASKS = 100000 };

typedef struct kp_job_file {
    const char *name;
    uint32_t object;
} kp_job_file;

typedef struct kp_job_tool_file {
    kp_job_file file; /* named as in the copy that the tool runs from */
    bool is_executable;
    const char *word; /* the absolute path that cookers know it by; empty if they use none */
} kp_job_tool_file;

typedef struct kp_job_cooker {
    kp_cooker cooker; /* just its name, and what shapes a run */
    kp_digest tool;   /* the submitter's kp_tool.digest */
} kp_job_cooker;

typedef struct kp_job_run {
    kp_digest key; /* to publish the result under */
    uint32_t cooker;
    uint64_t cost; /* comparable among the runs of one cooker */
    const char *asset;
    kp_job_file input;
    KP_ARRAY(kp_job_file) ingredients;
} kp_job_run;

/* Zeroed, it is empty. Its lists are in the arena. */
typedef struct kp_job {
    kp_digest id;     /* its name, and its key in the cache; not a part of its bytes */
    const char *salt; /* so that no two jobs have one name, and each other's reports */
    KP_ARRAY(kp_object) objects;
    KP_ARRAY(kp_job_tool_file) tool_files;
    KP_ARRAY(kp_job_cooker) cookers;
    KP_ARRAY(kp_job_run) runs;
    kp_arena arena;
} kp_job;

void kp_free_job(kp_job *job);

/* It changes nothing in the job. */
void kp_append_job(kp_buffer *out, kp_job *job);

/* Checks every number and name. The job must be freed whatever happens. */
bool kp_parse_job(const void *bytes, size_t size, kp_job *job, kp_diag *diag);

/* Whether the name is that of a file below some folder. */
bool kp_stays_in_folder(const char *name);

typedef struct kp_job_name {
    char text[33];
} kp_job_name;

kp_job_name kp_format_job_name(kp_digest id);
bool kp_parse_job_name(const char *text, kp_digest *id);

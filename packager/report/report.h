/* One HTML page about all of a project's SKUs:
 *
 *     kp_report report = kp_begin_report(project, catalog);
 *     for each SKU, in order: recall its plan, kp_add_to_report, free the plan
 *     kp_finish_report(&report, &html, diag);
 *
 * The page itself is in page/. */
#pragma once

#include "packager/audit/findings.h"
#include "packager/report/data.h"

typedef struct kp_report {
    unsigned jobs; /* for thumbnails; 1 unless set */
    kp_progress progress;
    kp_findings findings;
    kp_data data;
} kp_report;

kp_report kp_begin_report(kp_project *project, kp_catalog *catalog);
void kp_add_to_report(kp_report *report, kp_plan *plan, kp_diag *diag);

/* Fails if a file cannot be read. */
bool kp_finish_report(kp_report *report, kp_buffer *html, kp_diag *diag);
void kp_free_report(kp_report *report);

/* Builds one SKU and then keeps its game up to date, on a thread and a workspace of its own. */
#pragma once

#include "base/threads.h"
#include "packager/editor/editor.h"

typedef struct kp_builder {
    kp_editor *editor;
    kp_mutex *mutex; /* guards `build` */
    struct kp_running_build *build;
} kp_builder;

void kp_open_builder(kp_builder *builder, kp_editor *editor);

/* The editor's queue must be stopped first. */
void kp_close_builder(kp_builder *builder);

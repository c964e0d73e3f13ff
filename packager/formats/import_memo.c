#include "packager/formats/import_memo.h"

#include "base/table.h"
#include "base/threads.h"

#include <string.h>

typedef struct entry {
    kp_mutex *mutex; /* held while loading, so that other files can load meanwhile */
    void *value;
    void (*release)(void *value);
} entry;

struct kp_import_memo {
    kp_mutex *mutex; /* guards the two below */
    kp_pool keys;
    KP_ARRAY(entry *) entries; /* by key */
};

kp_import_memo *kp_new_import_memo(void)
{
    kp_import_memo *memo = kp_alloc(1, sizeof *memo);
    memo->mutex = kp_new_mutex();
    return memo;
}

void kp_free_import_memo(kp_import_memo *memo)
{
    if (!memo)
        return;
    KP_EACH (each, &memo->entries) {
        if ((*each)->value)
            (*each)->release((*each)->value);
        kp_free_mutex((*each)->mutex);
        free(*each);
    }
    free((void *)memo->entries.items);
    kp_pool_free(&memo->keys);
    kp_free_mutex(memo->mutex);
    free(memo);
}

static entry *entry_for(kp_import_memo *memo, const char *key)
{
    kp_enter(memo->mutex);
    uint32_t index = kp_pool_add(&memo->keys, key, strlen(key));
    if (index == memo->entries.count) {
        entry *added = kp_alloc(1, sizeof *added);
        added->mutex = kp_new_mutex();
        KP_PUSH(&memo->entries, added);
    }
    entry *found = memo->entries.items[index];
    kp_leave(memo->mutex);
    return found;
}

const void *kp_memo_get(kp_import_memo *memo, const char *key, kp_memo_loader *load,
                        void (*release)(void *value), const void *context)
{
    entry *found = entry_for(memo, key);
    kp_enter(found->mutex);
    if (!found->value) {
        found->value = load(context);
        found->release = release;
    }
    const void *value = found->value;
    kp_leave(found->mutex);
    return value;
}

#include "packager/live/poll.h"

#include "base/clock.h"
#include "base/process.h"
#include "base/text.h"

/* Polling takes at most one part in REST + 1 of a core. */
enum { REST = 9, SETTLING_MILLISECONDS = 100, MOST_LOOKS = 100 };
#define SHORTEST_REST 0.25

static void look(kp_digest seen[KP_INTEREST_KINDS], const kp_workspace *workspace,
                 const kp_interests *interests)
{
    memset(seen, 0, KP_INTEREST_KINDS * sizeof *seen);
    /* Every source that comes or changes takes a version. */
    seen[0] = (kp_digest){workspace->sources.last_version, workspace->sources.count};
    seen[1] = workspace->stages[KP_STAGE_LUA].seal;
    KP_DIGEST_VALUE(&seen[1], workspace->stages[KP_STAGE_RECORDS].seal);
    KP_EACH (name, &workspace->sources.dangling)
        kp_digest_add_string(&seen[0], *name);
    for (size_t i = 0; i < interests->kinds.count; i++) {
        const char *path = interests->paths.strings.items[i];
        unsigned kinds = interests->kinds.items[i] & ~(unsigned)KP_OF_ASSETS;
        kp_stamp stamp = {0};
        /* A folder's stamp changes with the files in it, which counts only where code is sought. */
        if (kinds && kp_look(path, &stamp) == KP_FOLDER && path[strlen(path) - 1] != '/')
            continue;
        if (kinds == KP_OF_LOCK) /* Each update touches it. */
            stamp = (kp_stamp){.inode = stamp.inode};
        for (unsigned kind = 0; kind < KP_INTEREST_KINDS; kind++)
            if (kinds & 1u << kind)
                KP_DIGEST_VALUE(&seen[kind], stamp);
    }
}

void kp_begin_polling(kp_poller *poller, const kp_workspace *workspace,
                      const kp_interests *interests)
{
    look(poller->seen, workspace, interests);
    poller->next_time = kp_seconds() + SHORTEST_REST;
}

static unsigned look_again(kp_poller *poller, kp_workspace *workspace,
                           const kp_interests *interests)
{
    kp_diag ignored = {0};
    kp_digest now[KP_INTEREST_KINDS];
    kp_note_new_listing(workspace);
    kp_refresh(workspace, KP_STAGE_SOURCES, &ignored);
    kp_end_workspace_request(workspace);
    kp_diag_free(&ignored);
    look(now, workspace, interests);
    unsigned kinds = 0;
    for (unsigned kind = 0; kind < KP_INTEREST_KINDS; kind++)
        kinds |= kp_same_digest(now[kind], poller->seen[kind]) ? 0 : 1u << kind;
    memcpy(poller->seen, now, sizeof now);
    return kinds;
}

unsigned kp_poll(kp_poller *poller, kp_workspace *workspace, const kp_interests *interests)
{
    double start = kp_seconds();
    unsigned kinds = look_again(poller, workspace, interests);
    double rest = (kp_seconds() - start) * REST;
    for (unsigned more = kinds, looks = 0; more && looks < MOST_LOOKS; looks++) {
        kp_sleep(SETTLING_MILLISECONDS);
        kinds |= more = look_again(poller, workspace, interests);
    }
    poller->next_time = kp_seconds() + (rest > SHORTEST_REST ? rest : SHORTEST_REST);
    return kinds;
}

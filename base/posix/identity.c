#include "base/identity.h"

#include "base/path.h"
#include "base/text.h"

#include <link.h>

typedef struct search {
    const char *const *libraries;
    kp_digest sum; /* a sum, since the order of loading says nothing */
} search;

static bool is_wanted(const search *s, const char *path)
{
    for (const char *const *library = s->libraries; *library; library++)
        if (kp_starts_with(kp_path_leaf(path), *library))
            return true;
    return !path[0];
}

/* The build ID is among the notes, and the other notes change only with it. */
static int add_notes(struct dl_phdr_info *module, size_t size, void *context)
{
    (void)size;
    search *s = context;
    for (size_t i = 0; is_wanted(s, module->dlpi_name) && i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type != PT_NOTE)
            continue;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
        const void *notes = (const void *)(module->dlpi_addr + segment->p_vaddr);
        kp_digest_include(&s->sum, kp_digest_of(notes, segment->p_memsz));
    }
    return 0;
}

kp_digest kp_program_identity(const char *const *libraries)
{
    search s = {libraries};
    dl_iterate_phdr(add_notes, &s);
    return s.sum;
}

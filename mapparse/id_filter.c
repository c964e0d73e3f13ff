#include "mapparse/id_filter.h"

#include "base/text.h"

kp_id_filter kp_id_filter_for(kp_strings prefixes)
{
    kp_id_filter filter = {.prefixes = prefixes};
    KP_EACH (prefix, &prefixes) {
        if (**prefix)
            filter.may_start[(unsigned char)**prefix] = true;
        else
            memset(filter.may_start, true, sizeof filter.may_start);
    }
    return filter;
}

static bool has_prefix(const kp_id_filter *filter, kp_span name)
{
    if (name.start == name.end || !filter->may_start[(unsigned char)*name.start])
        return false;
    KP_EACH (prefix, &filter->prefixes)
        if (kp_span_starts(name, *prefix))
            return true;
    return false;
}

bool kp_match_symbol(const kp_id_filter *filter, kp_span *name)
{
    if (!has_prefix(filter, *name))
        return false;
    const char *suffix = name->end;
    for (const char *c = name->end; c-- > name->start;) {
        if (*c == '.')
            suffix = c;
        else if (!kp_is_alphanumeric(*c) && *c != '_')
            return false;
    }
    /* GCC names the pooled constants of a function or table after it. */
    kp_span added = {suffix, name->end};
    if (suffix == name->start || kp_span_starts(added, ".str") || kp_span_starts(added, ".cst"))
        return false;
    name->end = suffix;
    return true;
}

/* Only sections of data count. In particular not ".rela.data.NAME", which GNU ld names after
 * whichever section it met first, dead or alive. */
static bool skip_section_kind(kp_span *name)
{
    if (kp_span_skip(name, ".data.")) {
        if (kp_span_skip(name, "rel.")) {
            kp_span_skip(name, "ro.");
            kp_span_skip(name, "local.");
        }
        return true;
    }
    if (kp_span_skip(name, ".rodata.") || kp_span_skip(name, ".bss."))
        return true;
    /* PE. */
    if (kp_span_skip(name, ".rdata$") || kp_span_skip(name, ".data$") ||
        kp_span_skip(name, ".bss$"))
        return true;
    /* Small, large and thread-local data. */
    if (!kp_span_skip(name, ".s") && !kp_span_skip(name, ".l") && !kp_span_skip(name, ".t"))
        return false;
    return kp_span_skip(name, "data.") || kp_span_skip(name, "rodata.") ||
           kp_span_skip(name, "bss.");
}

bool kp_match_section(const kp_id_filter *filter, kp_span *name)
{
    return skip_section_kind(name) && kp_match_symbol(filter, name);
}

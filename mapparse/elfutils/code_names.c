#include "mapparse/elfutils/code_names.h"

#include <string.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

static bool is_made_up(const char *symbol)
{
    static const char *const starts[] = {
        ".",        "CSWTCH.",    "switch.table.", "reltable.",          "C.", "._anon", "DW.ref.",
        "__const.", "constinit.", "anon.",         "__compound_literal."};
    for (size_t i = 0; i < KP_COUNT(starts); i++)
        if (strncmp(symbol, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* Not every dot starts a suffix: Clang calls a function's static variable "function.variable". */
static bool is_suffix(const char *word)
{
    static const char *const words[] = {"constprop", "isra",       "part",
                                        "cold",      "lto_priv",   "llvm",
                                        "__uniq",    "localalias", "specialized"};
    size_t length = strcspn(word, ".");
    for (size_t i = 0; i < KP_COUNT(words); i++)
        if (strlen(words[i]) == length && memcmp(word, words[i], length) == 0)
            return true;
    return word[0] >= '0' && word[0] <= '9';
}

const char *kp_source_name(const char *symbol, kp_arena *arena)
{
    if (!symbol || is_made_up(symbol))
        return NULL;
    const char *dot = strchr(symbol, '.');
    while (dot && !is_suffix(dot + 1))
        dot = strchr(dot + 1, '.');
    const char *name = kp_arena_slice(arena, symbol, dot ? (size_t)(dot - symbol) : strlen(symbol));
    char *demangled = cplus_demangle_v3(name, DMGL_NO_OPTS);
    if (demangled)
        name = kp_arena_string(arena, demangled);
    free(demangled);
    return name;
}

/* Checks that a program was compiled for the SKU that a stack of packs was made for. */
#include "packager/read/verify_stamps.h"

/* A patch replaces the stamp of its base. An add-on with code may bring a program of its own. */
static bool read_stamps(const kp_reader *reader, uint64_t sought, uint64_t *base, bool *in_addon,
                        kp_diag *diag)
{
    KP_EACH (input, &reader->inputs) {
        unsigned char header[KEA_HEADER_SECTIONS];
        if (!kp_input_read_at(*input, 0, header, sizeof header, diag))
            return false;
        uint32_t kind = kea_load32(header + KEA_HEADER_KIND);
        uint64_t stamp = kea_load64(header + KEA_HEADER_STAMP);
        if (kind == KEA_PACK_ADDON)
            *in_addon |= stamp == sought;
        else if (stamp && (kind == KEA_PACK_WHOLE || kind == KEA_PACK_PATCH))
            *base = stamp;
    }
    return true;
}

static bool check_stamp(const kp_reader *reader, const char *executable, uint64_t stamp,
                        kp_diag *diag)
{
    uint64_t base = 0;
    bool in_addon = false;
    if (!read_stamps(reader, stamp, &base, &in_addon, diag))
        return false;
    if (stamp == base || in_addon)
        return true;
    if (base) {
        kp_fail(diag, KP_IN(reader->path),
                "the pack is for a SKU with other defines than %s was compiled with", executable);
        return kp_cure(diag, "give the pack and the program of one SKU");
    }
    bool has_defines = stamp != KP_STAMP_LOW_BYTE;
    if (has_defines) {
        kp_warn(diag, KP_IN(reader->path),
                "%s was compiled with a SKU's defines, and the pack has no stamp to compare",
                executable);
        kp_set_cure(diag, "pack that SKU again");
    }
    return true;
}

bool kp_verify_stamps(const kp_reader *reader, const char *executable, const kp_ids *ids,
                      kp_diag *diag)
{
    KP_EACH (id, ids)
        if (kp_is_stamp(*id) && !check_stamp(reader, executable, id->guid, diag))
            return false;
    return true;
}

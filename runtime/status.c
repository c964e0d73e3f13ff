/* Statuses as text. */
#include "kea.h"

const char *kea_status_text(kea_status status)
{
    switch (status) {
    case KEA_OK:
        return "no error";
    case KEA_NOT_FOUND:
        return "the pack has no such asset";
    case KEA_BAD_ARGUMENT:
        return "an argument is not valid";
    case KEA_IO_ERROR:
        return "the file could not be opened or read";
    case KEA_OUT_OF_MEMORY:
        return "out of memory";
    case KEA_NOT_A_PACK:
        return "this is not a KEA pack";
    case KEA_DAMAGED:
        return "the pack is damaged or cut off";
    case KEA_TOO_NEW:
        return "the pack needs a later version of libkea";
    case KEA_NEEDS_ZLIB:
        return "the pack uses zlib, but libkea was compiled with KEA_NO_ZLIB";
    case KEA_NEEDS_ZSTD:
        return "the pack uses zstd, but libkea was compiled without KEA_WITH_ZSTD";
    case KEA_WRONG_TYPE:
        return "the asset is of another type";
    case KEA_NO_VIEW:
        return "the asset is compressed, or the pack is not in memory";
    case KEA_TOO_MANY_TAGS:
        return "too many tags were added to one query";
    case KEA_WRONG_BASE:
        return "the pack was not made for the packs that are mounted";
    case KEA_NEEDS_BASE:
        return "this is a patch, an add-on, a part or a volume, not a whole pack";
    case KEA_MISSING_VOLUME:
        return "a volume of the pack is missing or from another build";
    case KEA_IN_ATLAS:
        return "the image's pixels are on a page of an atlas";
    case KEA_NO_NAMES:
        return "the pack was built without names";
    }
    return "unknown status";
}

/* Text and binary files, which ship byte for byte. */
#include "packager/types/type.h"

const kp_asset_type kp_text_type = {
    .number = KEA_TYPE_TEXT, .name = "text", .is_importable = true, .libraries = KP_NO_LIBRARIES};

const kp_asset_type kp_binary_type = {.number = KEA_TYPE_BINARY,
                                      .name = "binary",
                                      .is_importable = true,
                                      .libraries = KP_NO_LIBRARIES};

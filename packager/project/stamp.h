/* The stamp of a SKU's defines, which ties its programs to its pack. docs/linking.md explains it.
 */
#pragma once

#include "packager/project/project.h"

/* Equal for defines that mean the same, in any order. Its low byte is 0xff, as mapparse expects. */
uint64_t kp_defines_stamp(const kp_strings *defines);

/* What the SKU's pack carries. 0 if it has no code, or if no SKU of the project has defines. */
uint64_t kp_pack_stamp(const kp_project *project, const kp_sku *sku);

/* The compiler's flag that puts the SKU's stamp in the ID definitions. */
const char *kp_stamp_flag(kp_arena *arena, const kp_sku *sku);

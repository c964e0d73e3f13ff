/* Reads and compresses the entries' files on all cores, and hands them to the data area in order.
 */
#pragma once

#include "packager/pack/data.h"
#include "packager/pack/writer.h"

/* Fills one placement for each entry. */
bool kp_place_sources(const kp_pack_contents *contents, const kp_pack_options *options,
                      kp_data_area *area, kp_placement *placements, kp_diag *diag);

/* An edit of one image can move the others of its atlas, so a survey takes an atlas whole. It
 * leaves the other atlases alone. */
#pragma once

#include "base/links.h"
#include "packager/ship/ship.h"

/* Atlases go by their place in the project. A zeroed one is empty. */
typedef struct kp_atlas_map {
    kp_links assets;        /* by atlas: all that it selects, whether or not they ship */
    kp_guids pages;         /* that any atlas has had under this plan */
    kp_table atlas_by_guid; /* of those assets and pages */
} kp_atlas_map;

void kp_map_atlas_assets(kp_atlas_map *map, const kp_plan *plan);
void kp_map_atlas_pages(kp_atlas_map *map, const kp_shipment *shipment);
void kp_free_atlas_map(kp_atlas_map *map);

/* KP_NONE if the asset or page is of none. */
static inline uint32_t kp_atlas_number(const kp_atlas_map *map, uint64_t guid)
{
    return kp_table_get(&map->atlas_by_guid, guid);
}

/* Prepares the entries, which must include all images of each atlas that they touch, and adds those
 * atlases' pages. It fills the shipment's inventory and images. */
bool kp_stock_some(kp_shipment *shipment, const kp_plan *plan, const kp_atlas_map *map,
                   kp_pack_contents contents, kp_diag *diag);

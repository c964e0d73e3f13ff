/* KEA packs as archives of PhysicsFS 3. Compile kea_physfs.c with the game, as C or C++.
 * Each function returns nonzero on success; otherwise see PHYSFS_getLastErrorCode. */
#ifndef KEA_PHYSFS_H
#define KEA_PHYSFS_H

#include "kea.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Call it after PHYSFS_init. PHYSFS_mount and its kin then take a pack as they take a ZIP file.
 * A second call changes nothing. */
int kea_register_physfs(void);

/* Mounts a pack that you opened, such as one that has patches or that you refresh. `name` is for
 * PHYSFS_unmount, and the last two are PHYSFS_mount's. The pack stays yours: close it after it is
 * unmounted. It registers the archiver itself. */
int kea_mount_physfs(kea_pack *pack, const char *name, const char *mount_point, int append);

#ifdef __cplusplus
}
#endif

#endif

// physfs FOLDER PACK MODS: compares a pack with the folder that it was made from.
#include "kea_physfs.h"

#include <physfs.h>

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void compare_files(const char *const paths[2])
{
    static char bytes[2][300000];
    PHYSFS_File *ours = PHYSFS_openRead(paths[0]), *theirs = PHYSFS_openRead(paths[1]);
    assert(ours && theirs && PHYSFS_fileLength(ours) == PHYSFS_fileLength(theirs));
    for (int turn = 0; turn < 30; turn++) {
        PHYSFS_uint64 length = rand() % (turn % 2 ? sizeof bytes[0] : 3);
        PHYSFS_uint64 position = rand() % (PHYSFS_fileLength(ours) + 3);
        if (turn % 3)
            assert(PHYSFS_seek(ours, position) == PHYSFS_seek(theirs, position));
        PHYSFS_sint64 done = PHYSFS_readBytes(ours, bytes[0], length);
        assert(done == PHYSFS_readBytes(theirs, bytes[1], length) &&
               !memcmp(bytes[0], bytes[1], done));
        assert(PHYSFS_tell(ours) == PHYSFS_tell(theirs) && PHYSFS_eof(ours) == PHYSFS_eof(theirs));
    }
    assert(PHYSFS_close(ours) && PHYSFS_close(theirs));
}

// Returns the number of files.
static int compare(const char *name)
{
    char ours[200], theirs[200], child[200];
    const char *const paths[] = {ours, theirs};
    PHYSFS_Stat facts[2];
    snprintf(ours, sizeof ours, "pack%s", name);
    snprintf(theirs, sizeof theirs, "folder%s", name);
    assert(PHYSFS_stat(ours, &facts[0]) && PHYSFS_stat(theirs, &facts[1]));
    assert(facts[0].filetype == facts[1].filetype);
    if (facts[0].filetype == PHYSFS_FILETYPE_REGULAR) {
        assert(facts[0].filesize == facts[1].filesize);
        compare_files(paths);
        return 1;
    }
    char **lists[] = {PHYSFS_enumerateFiles(ours), PHYSFS_enumerateFiles(theirs)};
    int files = 0;
    for (int i = 0; lists[0][i] || lists[1][i]; i++) {
        assert(strcmp(lists[0][i], lists[1][i]) == 0);
        snprintf(child, sizeof child, "%s/%s", name, lists[0][i]);
        files += compare(child);
    }
    PHYSFS_freeList(lists[0]);
    PHYSFS_freeList(lists[1]);
    return files;
}

static void check_mounted(int is_mounted, const char *name)
{
    if (!is_mounted) {
        puts(PHYSFS_getErrorByCode(PHYSFS_getLastErrorCode()));
        return;
    }
    assert(!PHYSFS_exists("pack/su") && !PHYSFS_openRead("pack/sub/absent"));
    assert(PHYSFS_getLastErrorCode() == PHYSFS_ERR_NOT_FOUND);
    printf("%d files\n", compare(""));
    assert(PHYSFS_unmount(name));
}

static void print_file(const char *name)
{
    char text[20] = "";
    PHYSFS_File *file = PHYSFS_openRead(name);
    assert(file && PHYSFS_readBytes(file, text, sizeof text - 1) >= 0 && PHYSFS_close(file));
    puts(text);
}

int main(int, char **arguments)
{
    const char *path = arguments[2];
    assert(!kea_register_physfs());
    assert(PHYSFS_init(arguments[0]) && kea_register_physfs() && kea_register_physfs());
    assert(PHYSFS_mount(arguments[1], "folder", 1) && PHYSFS_mount(".", "disk", 1));
    check_mounted(PHYSFS_mount(path, "pack", 1), path);

    char inside[200];
    snprintf(inside, sizeof inside, "disk/%s", path);
    PHYSFS_File *handle = PHYSFS_openRead(inside);
    int is_mounted = PHYSFS_mountHandle(handle, "not a path", "pack", 1);
    check_mounted(is_mounted, "not a path");
    assert(is_mounted || PHYSFS_close(handle));

    kea_pack *pack;
    if (kea_open(path, NULL, &pack) == KEA_OK) {
        check_mounted(kea_mount_physfs(pack, "mine", "pack", 1), "mine");
        assert(PHYSFS_mount(path, NULL, 1) && PHYSFS_mount(arguments[3], NULL, 0));
        print_file("sub/a.txt");
        print_file("sub/b c.txt");
    }
    kea_close(pack);
    return !PHYSFS_deinit();
}

-- The runtime with libdeflate: it refuses what zlib refuses, and builds turn it on and off.
local check = require "support.check"
local cmake = require "support.cmake"
local shell = require "support.shell"
local small_game = require "support.small_game"

check.test("a stream must be whole, and a game's allocator is still used", function()
  local folder = small_game.new("", { ["decode.c"] = [[
#include "codec.c"
#include "open.c"
#include <assert.h>
static int calls;
static void *counted(void *context, size_t size) { calls++; return malloc(size); }
int main(void)
{
    static unsigned char plain[999] = "alpha", packed[999], out[1000];
    uLongf size = sizeof packed;
    kea_options own = {sizeof own, NULL, counted, kea_default_release};
    assert(compress(packed, &size, plain, 999) == Z_OK);
    for (int has_own = 0; has_own < 2; has_own++) {
        kea_pack *pack;
        assert(kea_new_pack(has_own ? &own : NULL, &pack) == KEA_OK);
        assert(kea_uses_malloc(pack) == !has_own);
#define DECODE(from, to) kea_decode(pack, KEA_CODEC_ZLIB, packed, from, out, to)
        calls = 0;
        assert(DECODE(size, 999) == KEA_OK && !memcmp(out, plain, 999) && !calls == !has_own);
        assert(DECODE(size, 998) == KEA_DAMAGED && DECODE(size, 1000) == KEA_DAMAGED);
        for (size_t cut = 0; cut < size + 9; cut++)
            assert(cut == size || DECODE(cut, 999) == KEA_DAMAGED);
        packed[size - 1] ^= 1;
        assert(DECODE(size, 999) == KEA_DAMAGED);
        packed[size - 1] ^= 1;
    }
}
]] })
  shell.must('gcc -DKEA_WITH_LIBDEFLATE -I"$RUNTIME" decode.c -ffunction-sections \z
    -Wl,--gc-sections -ldeflate -lz -o decode && ./decode',
    { dir = folder.path, env = { RUNTIME = shell.root .. "/runtime" } })
end)

check.test("build links it statically, unless the SKU declines", function()
  local folder = small_game.new([[
sku "on" { sources = { "src/main.c" } }
sku "off" { inherits = "on", defines = { "KEA_NO_LIBDEFLATE=1" } }
sku "flag" { inherits = "on", cflags = { "-DKEA_NO_LIBDEFLATE" } }
]], { ["assets/a.txt"] = ("alpha"):rep(12) })
  folder:ok "build"
  check.contains(folder:read "build/on/g", "libdeflate_zlib_decompress_ex")
  check.lacks(folder:read "build/on/g", "libdeflate.so")
  check.lacks(folder:read "build/off/g", "libdeflate_")
  check.lacks(folder:read "build/flag/g", "libdeflate_")
  check.equal(small_game.play(folder, "on"), small_game.play(folder, "off"))
end)

check.test("so does CMake, unless its option is off", function()
  local folder = small_game.new('sku "s" {}', { ["assets/a.txt"] = "a", ["CMakeLists.txt"] =
    cmake.project("C", "add_executable(g src/main.c)\nkeapack_add_pack(g SKU s)") })
  cmake.configure(folder, "-B out -G Ninja")
  folder:sh "ninja -C out"
  check.contains(folder:read "out/g", "libdeflate_zlib_decompress_ex")
  cmake.configure(folder, "-B out -DKEAPACK_LIBDEFLATE=OFF")
  folder:sh "ninja -C out"
  check.lacks(folder:read "out/g", "libdeflate_")
end)

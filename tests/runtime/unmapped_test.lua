-- Packs that are read and not mapped: by a switch, or because a 32-bit game has no room for them.
local check = require "support.check"
local Folder = require "support.folder"
local shell = require "support.shell"

local PROGRAM = [[
#include "kea.h"
#include <stdio.h>
#include <stdlib.h>

static int allocations, failing, held;

static void *allocate(void *context, size_t size)
{
    return ++allocations == failing ? context : (held++, malloc(size));
}

static void release(void *context, void *memory)
{
    (void)context, held--, free(memory);
}

/* Each allocation fails in turn, until none does. Then the file is replaced. */
int main(int count, char **arguments)
{
    const kea_options options = {sizeof options, NULL, allocate, release, NULL};
    kea_status status;
    kea_pack *pack;
    kea_asset asset;
    void *text;
    do {
        allocations = 0, failing++;
        status = count > 2 ? kea_open_appended(arguments[1], &options, &pack)
                           : kea_open(arguments[1], &options, &pack);
    } while (status == KEA_OUT_OF_MEMORY && held == 0);
    failing = 0;
    if (status || rename("other", arguments[1]) || kea_find_name(pack, "a", &asset) ||
        kea_load(pack, &asset, &text))
        return 1;
    puts((char *)text);
    kea_free(pack, text);
    kea_close(pack);
    return held;
}
]]

local folder = Folder.new {
  ["keapack.lua"] = [[project { name = "g" }
    sku "s" { code = false, keep = "**", compression = "none" }]],
  ["assets/a"] = "text", ["main.c"] = PROGRAM,
}
folder:ok("pack", "s", "-o", "g.kea")
folder:sh { "sh", "-c", '"$0"/scripts/amalgamate "$0"/runtime/*.c > kea.c', shell.root }

local function compile(flags)
  folder:sh('gcc -std=c11 -Wall -Wextra -Wpedantic -Werror -DKEA_NO_ZLIB -I"$RUNTIME" main.c kea.c '
    .. flags, { RUNTIME = shell.root .. "/runtime" })
end

for _, switch in ipairs { "-DKEA_NO_MMAP", "-DKEA_STDIO" } do
  check.test("with " .. switch .. ", an open pack may be replaced", function()
    compile(switch)
    check.equal(folder:sh "cp g.kea open && echo > other && ./a.out open", "text\n")
    check.equal(folder:sh "cat a.out g.kea > open && echo > other && ./a.out open end", "text\n")
  end)
end

local function crc32(bytes)
  local crc = 0xffffffff
  for i = 1, #bytes do
    crc = crc ~ bytes:byte(i)
    for _ = 1, 8 do crc = crc >> 1 ~ (crc & 1) * 0xedb88320 end
  end
  return crc ~ 0xffffffff
end

-- Moves the only payload `gap` bytes on, as docs/format.md allows. The gap takes no room on disk.
local function write_sparse(name, gap)
  local bytes = folder:read "g.kea"
  local function word(format, offset) return (format:unpack(bytes, offset + 1)) end
  local function put(format, offset, value)
    bytes = bytes:sub(1, offset) .. format:pack(value) .. bytes:sub(offset + 1 + format:packsize())
  end
  local data, record, state = word("<i8", 32), word("<i8", 128 + 6 * 16), 1
  put("<i8", record + 8, gap)
  for at = 0, 56, 8 do
    state = (state ~ word(at < 56 and "<i8" or "<I4", record + at)) * 0x9e3779b97f4a7c15
    state = state ~ state >> 32
  end
  put("<I4", record + 60, state & 0xffffffff)
  put("<i8", 24, #bytes + gap)
  put("<I4", 80, crc32(bytes:sub(641, data)))
  put("<I4", 8, crc32(bytes:sub(13, 640)))
  local file = assert(io.open(folder.path .. "/" .. name, "wb"))
  assert(file:write(bytes:sub(1, data)) and file:seek("cur", gap))
  assert(file:write(bytes:sub(data + 1)):close())
end

check.test("a 32-bit game reads packs over 2 GB and over 4 GB", function()
  local probe = "echo 'int main(void) { return 0; }' | gcc -m32 -xc - && ./a.out"
  if shell.run(probe, { dir = folder.path }).status ~= 0 then
    check.skip "32-bit programs do not build or run (libc6-dev-i386, lib32gcc-12-dev)"
  end
  compile "-m32 -idirafter /usr/include/$(gcc -dumpmachine)"
  for _, gap in ipairs { 0, 1 << 31, 5 << 30 } do
    write_sparse("open", gap)
    check.equal(folder:sh "echo > other && ./a.out open", "text\n")
  end
end)

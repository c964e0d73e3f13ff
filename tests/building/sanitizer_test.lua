local check = require "support.check"
local game = require "support.small_game"
local shell = require "support.shell"

check.test("AddressSanitizer links with LTO, and is named as the cause of waste", function()
  if not shell.exists "/usr/bin/clang-19" then check.skip "clang-19 is not installed" end
  local folder = game.new([[
    game { sources = "src/*.c", cflags = { "-flto", "-fsanitize=address" } }
    sku "gcc" { cc = "gcc" }
    sku "clang" { cc = "clang-19" }]], {
    ["src/main.c"] = '#include "assets.h"\nconst void *volatile use;\n'
      .. "int main(void) { use = &FILE_A_TXT; }" })
  for _, sku in ipairs { "gcc", "clang" } do
    local out, err = folder:ok("build", sku)
    check.contains(out .. err, "AddressSanitizer")
    check.contains(folder:ok("ls", "build/" .. sku .. "/g.kea"), "a.txt")
  end
end)

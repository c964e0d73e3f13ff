std = "lua54"
max_line_length = 100
exclude_files = { "**/build/**" }

stds.keapack = {
  read_globals = { "project", "import", "scanner", "game", "sku", "optional", "var", "vars",
                   "parse_json", "parse_xml", "cooker", "set" },
}
files["share/luals"] = { std = "lua54", allow_defined = true, ignore = { "131", "212", "241" } }
files["examples/**/*.lua"] = { std = "+keapack" }
files["tests/release/game/*.lua"] = { std = "+keapack" }
files["tests/building/studio/*.lua"] = { std = "+keapack" }

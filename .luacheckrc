std = "lua54"
max_line_length = 100
exclude_files = { "**/build/**" }

stds.keapack = {
  read_globals = { "project", "import", "scanner", "game", "sku", "optional", "var", "vars",
                   "parse_json", "parse_xml" },
}
files["examples/**/*.lua"] = { std = "+keapack" }

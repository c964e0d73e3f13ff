project { name = "web", assets = "assets" }

import "*.png" { type = "bitmap" }

sku "web" {
  sources = { "src/*.c" },
  cc = "emcc",
  cflags = { var("LEVEL", "-O2"), "-Wall", "-Wextra" },
}

require "keapack.cookers"

project { name = "cooking" }
game { sources = "src/*.c" }

cooker "spirv_mobile" {
  run = { "glslc", "-Os", "-DMOBILE", "{in}", "-o", "{out}" }, ext = ".spv",
  version = { "glslc", "--version" }, package = "glslc",
}

-- Each SKU says which cooker these three names stand for.
import "shaders/*.frag" { cook = "shader" }
import "textures/*" { cook = "texture" }
import "music/*" { cook = "music" }

sku "desktop" { cookers = { shader = "spirv", texture = "bc", music = "vorbis" } }
sku "mobile" { cookers = { shader = "spirv_mobile", texture = "astc", music = "opus" } }

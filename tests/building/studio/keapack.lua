project { name = "studio" }
sku "demo" { defines = { 'EDITION="a b;c $<d>"' } }
sku "full" { defines = { 'EDITION="full"' }, audit = false }

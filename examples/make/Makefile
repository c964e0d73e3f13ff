# make SKU=demo && out/hello out/hello.kea
SKU = master
CFLAGS = -O2
OBJECTS = $(patsubst src/%.c,out/%.o,$(wildcard src/*.c))
COMPILE = $(CC) $(CFLAGS) $(shell cat out/cflags) $(shell pkg-config --cflags kea) -Iout/ids \
    @out/ids/assets.rsp -MMD -MP

.PHONY: pack ids always
.DELETE_ON_ERROR:

# Make cannot see a new asset, so `pack` and `ids` always run. They write only what has changed.
pack: out/hello
	keapack pack $(SKU) --exe $< -o out/hello.kea

# With --incremental, an asset that comes or goes leaves assets.h alone.
ids:
	keapack ids -o out/ids --incremental

# The empty recipe has Make look at these files again once `ids` has run.
out/ids/assets.h out/ids/assets_0.c: ids ;

# Replaced only when the flags differ, so that changing the SKU or its defines compiles again.
out/cflags out/ldflags: out/%: always | ids
	@keapack flags $(SKU) --$* > $@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

out/hello: $(OBJECTS) out/ids/assets_0.o out/ldflags
	$(CC) $(CFLAGS) $(LDFLAGS) $(shell cat out/ldflags) -o $@ $(filter %.o,$^) \
	    $(shell pkg-config --libs kea)

out/ids/assets_0.o: out/ids/assets_0.c out/cflags
	$(CC) $(CFLAGS) $(shell cat out/cflags) -fno-lto -g0 -c -o $@ $<

out/%.o: src/%.c out/ids/assets.h out/cflags
	$(COMPILE) $(if $(PCH),-include out/pch.h) -c -o $@ $<

# Set PCH to the path of a header to precompile it for every source.
ifdef PCH
$(OBJECTS): out/pch.h.gch
out/pch.h.gch: $(PCH) out/ids/assets.h out/cflags
	echo '#include "$(abspath $(PCH))"' > out/pch.h
	$(COMPILE) -x c-header -o $@ out/pch.h
endif

-include $(OBJECTS:.o=.d) out/pch.h.d

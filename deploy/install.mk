# The library, installing, and the source tarball.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include

VERSION := $(shell sed -n 's/^.define DRENCH_VERSION "\(.*\)".*/\1/p' include/drench/version.h)
# The interface only grows, so this does not follow the version.
SONAME := libdrench.so.1
LIBRARIES := $(BUILD)/libdrench.a $(BUILD)/$(SONAME)
HEADERS := $(wildcard include/drench/*.h)

ENGINE_LAYERS := base math geometry liquid solid collision dynamics coupling world
ENGINE_OBJECTS := $(call objects_of,$(call sources_in,$(ENGINE_LAYERS)))
LIBRARY_OBJECTS := $(ENGINE_OBJECTS) $(call objects_of,$(call sources_in,scene))

# Both libraries are made from one object in which only the public names are still global, so that an internal name
# cannot clash with a user's even in a static link.
$(BUILD)/libdrench.o: $(LIBRARY_OBJECTS) $(call value_of,LIBRARY_OBJECTS)
	$(CC) -r -nostdlib $(LIBRARY_OBJECTS) -o $@
	objcopy --wildcard --keep-global-symbol='drench_*' $@

$(BUILD)/libdrench.a: $(BUILD)/libdrench.o

$(BUILD)/$(SONAME): $(BUILD)/libdrench.o $(call value_of,LINK)
	$(call step,LINK)
	$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,-z,defs $< $(shell pkg-config --libs libcjson) -lm -pthread -o $@

define PKG_CONFIG_FILE
prefix=$(PREFIX)
libdir=$(subst $(PREFIX)/,$${prefix}/,$(LIBDIR))
includedir=$(subst $(PREFIX)/,$${prefix}/,$(INCLUDEDIR))

Name: drench
Description: Simulates liquid and cloth acting on each other
Version: $(VERSION)
Requires.private: libcjson
Cflags: -I"$${includedir}"
Libs: -L"$${libdir}" -ldrench
Libs.private: -lm -pthread
endef

REFRESH_LOADER = $(if $(DESTDIR),,[ "$$(id -u)" != 0 ] || PATH="$$PATH:/sbin" ldconfig)

install: export VALUE = $(PKG_CONFIG_FILE)
install: all ## install the program, the library and its headers (PREFIX, DESTDIR)
	install -D -t "$(DESTDIR)$(BINDIR)" $(BUILD)/drench
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(LIBRARIES)
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libdrench.so"
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)/drench" $(HEADERS)
	printf '%s\n' "$$VALUE" | install -D -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/drench.pc"
	$(REFRESH_LOADER)
	echo "Installed Drench $(VERSION) in $(DESTDIR)$(PREFIX)"

uninstall: ## remove what `make install` put there, given the same variables
	rm -f "$(DESTDIR)$(BINDIR)/drench" $(HEADERS:include/%="$(DESTDIR)$(INCLUDEDIR)/%") \
	    $(patsubst %,"$(DESTDIR)$(LIBDIR)/%",$(notdir $(LIBRARIES)) libdrench.so pkgconfig/drench.pc)
	[ ! -d "$(DESTDIR)$(INCLUDEDIR)/drench" ] || rmdir --ignore-fail-on-non-empty "$(DESTDIR)$(INCLUDEDIR)/drench"
	$(REFRESH_LOADER)

DISTRIBUTED := $(wildcard .ci .clang-format .clang-tidy .dockerignore .gitignore CHANGELOG.md LICENSE* Makefile README.md \
    biome.json api clients deploy docs include scenes server tests)

dist: ## make the source tarball, build/drench-VERSION.tar.gz
	mkdir -p $(BUILD)
	tar --create --gzip --file=$(BUILD)/drench-$(VERSION).tar.gz --transform='s,^,drench-$(VERSION)/,S' \
	    --sort=name --owner=0 --group=0 --numeric-owner --exclude=node_modules --exclude=__pycache__ $(DISTRIBUTED)
	echo $(BUILD)/drench-$(VERSION).tar.gz

.PHONY: install uninstall dist

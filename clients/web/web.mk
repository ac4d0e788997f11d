# The dashboard: a few static files, which are built into the program.

# $(call node_modules,FOLDER) is up to date once the packages of that folder's lock file are installed.
node_modules = $1/node_modules/.package-lock.json
$(call node_modules,%): %/package.json %/package-lock.json
	$(call step,NPM,installing the packages of $<)
	cd $* && npm ci --include=dev --no-audit --no-fund --no-update-notifier --loglevel=error >/dev/null
	touch $@

WEB := clients/web
WEB_PACKAGES := $(call node_modules,$(WEB))
WEB_TOOLS := $(WEB)/node_modules/.bin
WEB_SOURCES := $(shell find $(WEB)/src -type f)
WEB_ENTRIES := index.html embed.html icon.svg app.ts app.css
WEB_FILES := $(addprefix $(BUILD)/web/,$(WEB_ENTRIES:.ts=.js))

# Prints the name and the licence of each package that is bundled.
WEB_NOTICES := cd $(WEB) && npm ls --all --omit=dev --parseable | sed -n 's|.*/node_modules/||p' | sort | \
    while read -r package; do printf '\n\n%s\n\n' "$$package"; cat "node_modules/$$package/LICENSE"; done

$(WEB_FILES) &: $(WEB_SOURCES) $(WEB)/web.mk $(WEB_PACKAGES)
	$(call step,BUNDLE,$(WEB)/src)
	$(WEB_TOOLS)/esbuild $(addprefix $(WEB)/src/,$(WEB_ENTRIES)) --outdir=$(BUILD)/web --bundle --minify --format=esm \
	    --target=chrome110,firefox115,safari16.4 --loader:.html=copy --loader:.svg=copy --asset-names='[name]' \
	    --loader:.glsl=text --log-level=warning --legal-comments=none \
	    --banner:js="/*! Includes these packages.$$($(WEB_NOTICES)) */"
	touch $(WEB_FILES)

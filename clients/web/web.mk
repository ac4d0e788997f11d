# The dashboard: three files, which are built into the program.

WEB := clients/web
NODE_MODULES := $(WEB)/node_modules/.package-lock.json
NODE_TOOLS := $(WEB)/node_modules/.bin
WEB_SOURCES := $(shell find $(WEB)/src -type f)
WEB_FILES := $(addprefix $(BUILD)/web/,index.html app.js app.css)

$(NODE_MODULES): $(WEB)/package.json $(WEB)/package-lock.json
	$(call step,NPM,installing the packages of $<)
	cd $(WEB) && npm ci --include=dev --loglevel=error >/dev/null
	touch $@

$(WEB_FILES) &: $(WEB_SOURCES) $(WEB)/web.mk $(NODE_MODULES)
	$(call step,BUNDLE,$(WEB)/src)
	$(NODE_TOOLS)/esbuild $(addprefix $(WEB)/src/,index.html app.ts app.css) --outdir=$(BUILD)/web --bundle --minify \
	    --format=esm --target=es2022 --loader:.html=copy --loader:.glsl=text --loader:.svg=dataurl \
	    --legal-comments=eof --log-level=warning
	touch $(WEB_FILES)

# Pictures that Drench draws of its own scenes. They are committed, so that a build needs no browser.

STUDIO := $(BUILD)/tests/web/studio

# $(call run_in_studio,PROGRAM,ARGUMENTS)
define run_in_studio
+$(MAKE) $(JOBS) $(BUILD)/drench $(STUDIO)/$1.cjs
DRENCH=$(abspath $(BUILD)/drench) NODE_PATH=$(abspath $(WEB)/node_modules) node $(STUDIO)/$1.cjs $2
endef

thumbnails: ## draw the gallery's pictures of the built-in scenes (SCENES="tarp flag" picks some)
	$(SET_UP) build browser
	$(call run_in_studio,thumbnails,$(SCENES))

showreel: ## draw the animation that opens the README
	$(SET_UP) build browser showreel
	$(call run_in_studio,showreel,docs/showreel.webp)

.PHONY: thumbnails showreel

# Installing nginx or Prometheus would start a service, so one that is missing is only unpacked into the build folder.
UNPACKED := $(abspath $(BUILD)/unpacked)

# $(call unpack,FILE,PACKAGE)
unpack = command -v $(notdir $1) >/dev/null || { mkdir -p $(UNPACKED) && cd $(UNPACKED) && apt-get -qq download $2 && \
    dpkg-deb --fsys-tarfile $2_*.deb | tar -x .$1 && rm $2_*.deb; } || \
    { echo "Put $(notdir $1) on the PATH, or run apt-get update." >&2; exit 1; }

test-operating: export PATH := $(PATH):/usr/sbin:$(UNPACKED)/usr/sbin:$(UNPACKED)/usr/bin
test-operating: ## test the daemon behind nginx, and its metrics with promtool
	$(SET_UP) build operating
	$(call unpack,/usr/sbin/nginx,nginx)
	$(call unpack,/usr/bin/promtool,prometheus)
	$(call run_tests,tests/operating/outside.sh)

.PHONY: test-operating

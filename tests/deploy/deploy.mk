# Checks of deploy/ with the real tools. They take minutes and need root, so .ci/run leaves them out.

CHECKS ?= image slurm manifests

test-deploy: ## as root, try deploy/ with buildah, Slurm and a Kubernetes API server (CHECKS="image slurm manifests")
	$(SET_UP) build run $(CHECKS)
	$(MAKE) $(JOBS) $(BUILD)/drench
	DRENCH=$(abspath $(BUILD)/drench) TEST_TIMEOUT=3600 sh tests/run.sh $(CHECKS:%=tests/deploy/check_%.sh)

.PHONY: test-deploy

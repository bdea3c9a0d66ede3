.PHONY: test test-studio test-samples test-clients test-engines test-released test-cov test-portable fuzz format lint type-check bench sweep gallery

# Other people's sprites, sheets and maps, which are not part of this repository.
SAMPLES ?= ../shared/samples

# Where tools/unpack_clients.sh has put Godot and Tiled, which come before those on the PATH.
CLIENTS ?= target/clients
test-samples test-clients: export PATH := $(abspath $(CLIENTS))/bin:$(PATH)

test:
	cargo test --locked

# The linter, the type checker and the browser driver of the studio's page. Needs Node 20 or later.
NODE_TOOLS := node_modules/.package-lock.json
$(NODE_TOOLS): package-lock.json
	npm ci --no-audit --no-fund

# Needs `chromium`, or its path in CHROMIUM.
test-studio: $(NODE_TOOLS)
	cargo test --locked --test cli studio::
	npx playwright test --config tests/studio

test-samples:
	BEANS_SAMPLES="$(abspath $(SAMPLES))" cargo test --locked --test samples -- --ignored

# Needs Godot 4 with xvfb-run and OpenGL, tiled, tmxrasterizer, rsvg-convert and poppler's pdftoppm, pdfimages and pdfinfo.
test-clients:
	BEANS_SAMPLES="$(abspath $(SAMPLES))" cargo test --locked --test clients -- --ignored --skip engines::

# Needs xvfb-run and OpenGL, npm and Chromium. It fetches macroquad and Phaser.
test-engines:
	cargo test --locked --test clients -- --ignored engines::

# Needs the repository's history. A release build must give the golden layouts, and for `SCENES` random scenes the
# bytes that the released commit gives.
RELEASE ?= 4698e6c
SCENES ?= 300
RELEASED ?= target/released/$(RELEASE)/bin/beans
test-released: $(RELEASED)
	cargo build --locked --release
	BEANS_UNDER_TEST="$(CURDIR)/target/release/beans" BEANS_RELEASED="$(abspath $(RELEASED))" BEANS_SCENES=$(SCENES) \
		cargo test --locked --test cli -- --include-ignored released golden examples::

target/released/%/bin/beans:
	mkdir -p target/released/$*/source
	git archive $* | tar -x -C target/released/$*/source
	cargo install --locked --path target/released/$*/source --root target/released/$*

# Needs LLVM's tools: rustup's llvm-tools component, or LLVM_COV and LLVM_PROFDATA set to a matching LLVM's.
# The test of a full disk cuts one profile short, which the failure mode lets pass.
test-cov:
	cargo llvm-cov --version >/dev/null 2>&1 || cargo install --locked cargo-llvm-cov
	cargo llvm-cov --locked --summary-only --failure-mode all --fail-under-lines 92

# Needs Rust's libraries for the target, Debian's gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user.
ARM := aarch64-unknown-linux-gnu
ARM_BUILD ?= cargo build
test-portable:
	CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc $(ARM_BUILD) --locked --release --target $(ARM) --target-dir target/arm
	printf '#!/bin/sh\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu "%s" "$$@"\n' "$(CURDIR)/target/arm/$(ARM)/release/beans" >target/arm/beans
	chmod +x target/arm/beans
	BEANS_UNDER_TEST="$(CURDIR)/target/arm/beans" cargo test --locked --test cli -- golden examples::

# Each reader starts from the fixtures of its kind. Findings go to fuzz/artifacts.
FUZZ_SECONDS ?= 120
READERS ?= scene:golden layout:layouts sheet:sheets atlas:atlases aseprite:aseprite map:maps ldtk:maps
fuzz:
	cargo fuzz --version >/dev/null 2>&1 || cargo install --locked cargo-fuzz
	for pair in $(READERS); do reader=$${pair%:*}; mkdir -p target/fuzz/$$reader; \
		READER=$$reader cargo fuzz run --sanitizer none --codegen-units 16 --target-dir target/fuzz readers target/fuzz/$$reader fixtures/$${pair#*:} \
			-- -max_total_time=$(FUZZ_SECONDS) -max_len=6000 -timeout=10 -rss_limit_mb=1000 || exit; \
	done

# The benchmarks' peers and the fuzzer are packages of their own, so that beans does not depend on what they need.
# When beans' own dependencies change, `cargo update --workspace` in each brings its lock file up to date.
TOOLS := benches/peers fuzz

# The linter and the type checker of the scripts.
PYTHON_TOOLS := target/python/bin
$(PYTHON_TOOLS)/mypy:
	python3 -m venv target/python
	$(PYTHON_TOOLS)/pip install --quiet ruff==0.17.8 mypy==2.5.0

format: $(PYTHON_TOOLS)/mypy $(NODE_TOOLS)
	npx biome check --write
	$(PYTHON_TOOLS)/ruff format benches tools
	for package in . $(TOOLS); do cargo fmt --manifest-path $$package/Cargo.toml || exit; done

lint: $(PYTHON_TOOLS)/mypy $(NODE_TOOLS)
	npx biome ci --error-on-warnings
	$(PYTHON_TOOLS)/ruff format --check benches tools
	$(PYTHON_TOOLS)/ruff check benches tools
	python3 tools/check_imports.py
	for package in . $(TOOLS); do cargo fmt --check --manifest-path $$package/Cargo.toml || exit; done
	cargo clippy --locked --all-targets -- -D warnings
	for package in $(TOOLS); do \
		cargo clippy --locked --manifest-path $$package/Cargo.toml --target-dir target/tools --all-targets --all-features -- -D warnings || exit; \
	done

type-check: $(PYTHON_TOOLS)/mypy $(NODE_TOOLS)
	npx tsc
	$(PYTHON_TOOLS)/mypy
	cargo check --locked
	cargo check --locked --no-default-features

ART := $(patsubst %.svg,%.png,$(wildcard examples/*/art/*.svg))
BEANS ?= cargo run --locked --quiet --

# Remakes the pictures of the README and the manual. Needs rsvg-convert only for art whose source is newer.
gallery: $(ART)
	for scene in examples/*/*.toml; do $(BEANS) place $$scene || exit; done
	$(BEANS) place --strategy clustered --count 500 --width 1600 --height 720 --margin 20 \
		--background '#fbf4e4' --compression small -o docs/beans.png

examples/%.png: examples/%.svg
	rsvg-convert $< -o $@

# These sources draw another one.
examples/glade/art/ground.png: examples/glade/art/pond.svg
examples/platforms/art/backdrop.png: examples/platforms/art/terrain.svg

# For example: make bench BENCH="random poisson --runs 3". See docs/performance.md.
bench:
	SAMPLES="$(abspath $(SAMPLES))" python3 benches/run.py $(BENCH)

# For example: make sweep SWEEP="--first 1000 --count 50".
sweep:
	SAMPLES="$(abspath $(SAMPLES))" python3 benches/sweep.py $(SWEEP)

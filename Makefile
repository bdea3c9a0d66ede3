.PHONY: test test-samples test-clients test-cov test-portable format lint type-check bench gallery

# Other people's sprites, sheets and maps, which are not part of this repository.
SAMPLES ?= ../shared/samples

test:
	cargo test --locked

test-samples:
	BEANS_SAMPLES="$(abspath $(SAMPLES))" cargo test --locked --test samples -- --ignored

# Needs tiled, tmxrasterizer and rsvg-convert.
test-clients:
	BEANS_SAMPLES="$(abspath $(SAMPLES))" cargo test --locked --test clients -- --ignored

# Needs LLVM's tools: rustup's llvm-tools component, or LLVM_COV and LLVM_PROFDATA set to a matching LLVM's.
test-cov:
	cargo llvm-cov --version >/dev/null 2>&1 || cargo install --locked cargo-llvm-cov
	cargo llvm-cov --locked --summary-only --fail-under-lines 92

format:
	cargo fmt

lint:
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings

type-check:
	cargo check --locked

ART := $(patsubst %.svg,%.png,$(wildcard examples/*/art/*.svg))
BEANS ?= cargo run --locked --quiet --

# Remakes the README's pictures. Needs rsvg-convert only for art whose source is newer.
gallery: $(ART)
	for scene in examples/*/scene.toml; do $(BEANS) place $$scene || exit; done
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

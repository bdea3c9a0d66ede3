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

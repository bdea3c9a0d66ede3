#!/bin/sh
# Fails if a level breaks a rule, whoever has edited it; or if the recipe has changed since it was run.
set -e
cd "$(dirname "$0")"
beans check levels/*.tmx
beans place scene.toml --verify-outputs

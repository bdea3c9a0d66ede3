"""Installs and builds what is timed, under target/bench, each when it is first needed."""

import functools
import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

from measure import Failure

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "benches/peers"
HOME = ROOT / "target/bench"
POISSON_VERSION = "1.0.3"
PYGAME_VERSION = "2.6.1"
SPYRROW_VERSION = "0.10.0"


def call(*words):
    try:
        subprocess.run(words, check=True, stdout=sys.stderr)
    except (OSError, subprocess.CalledProcessError) as error:
        raise Failure(str(error)) from error


def build(package, target, binary, *flags):
    places = ["--manifest-path", package / "Cargo.toml", "--target-dir", target]
    call("cargo", "build", "--locked", "--release", *places, "--bin", binary, *flags)
    return target / "release" / binary


def beans():
    return build(ROOT, ROOT / "target", "beans")


@functools.cache
def rust_peers():
    return build(PEERS, HOME / "rust", "peers")


def library_check():
    return build(PEERS, HOME / "rust", "check", "--features", "beans")


def poisson_sampler():
    """The words that start the npm peer."""
    folder, package = HOME / f"npm-{POISSON_VERSION}", "fast-2d-poisson-disk-sampling"
    if not (folder / "node_modules" / package).exists():
        call("npm", "install", "--prefix", folder, f"{package}@{POISSON_VERSION}")
    # Node looks for packages beside the script.
    return ["node", shutil.copy(PEERS / "poisson.js", folder)]


@functools.cache
def python_package(name: str, version: str) -> ModuleType:
    """The module, which the Python programs started from now on can import too."""
    folder = HOME / f"{name}-{version}"
    if not folder.exists():
        call(sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, f"{name}=={version}")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    sys.path.insert(0, str(folder))
    return importlib.import_module(name)


def pygame() -> ModuleType:
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    return python_package("pygame", PYGAME_VERSION)


def spyrrow() -> ModuleType:
    return python_package("spyrrow", SPYRROW_VERSION)


def gmic():
    """Debian's package needs too many libraries to be unpacked here, so it goes into the system."""
    if not shutil.which("gmic"):
        if not shutil.which("apt-get") or os.geteuid() != 0:
            raise Failure("gmic is not installed; on Debian, run `sudo apt-get install gmic`")
        call("apt-get", "install", "--yes", "--no-install-recommends", "gmic")
    return "gmic"

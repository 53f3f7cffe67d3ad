"""Copies into a wheel the libraries that it links, and the notices of all that it contains.

Run it with the Python of the toolchain that built the wheel: bundle_wheel.py WHEEL FOLDER.
"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

TOOLCHAIN = Path(sys.prefix)
# Headers and archives leave no file of their own in the wheel.
COMPILED_IN = (
    "cli11",
    "fmt",
    "libboost-headers",
    "libgcc",
    "libstdcxx",
    "nlohmann_json",
    "pybind11",
    "tomlplusplus",
)
INDEX = """\
gegen is under the MIT licence. This wheel also contains the libraries below, as conda-forge builds
them. Each has a folder here with its licence and with its recipe, which says where its source is
and holds any patches. Only their names and search paths were changed, and their symbols stripped.

FLINT, GMP, MPFR and libquadmath are under the GNU Lesser General Public License. They are separate
files in gegen.libs, which you may replace. That licence adds to the GNU General Public License,
version 3, which is libflint/COPYING.

"""

Package = dict[str, Any]


def run_tool(*words: object) -> None:
    path = f"{TOOLCHAIN / 'bin'}{os.pathsep}{os.environ['PATH']}"
    command = [sys.executable, "-m", *map(str, words)]
    subprocess.run(command, check=True, env=os.environ | {"PATH": path})


def stem(library: str) -> str:
    """libflint, for lib/libflint.so.23 and for auditwheel's libflint-1a2b3c4d.so.23."""
    return re.split(r"[-.]", Path(library).name)[0]


def packages_within(tree: Path) -> list[Package]:
    installed = {
        package["name"]: package
        for package in (json.loads(p.read_text()) for p in TOOLCHAIN.glob("conda-meta/*.json"))
    }
    owners = {
        stem(file): name
        for name, package in installed.items()
        for file in package["files"]
        if re.fullmatch(r"lib/[^/]+\.so\.?[0-9.]*", file) and not (TOOLCHAIN / file).is_symlink()
    }
    bundled = {owners[stem(library.name)] for library in (tree / "gegen.libs").iterdir()}
    return [installed[name] for name in sorted(bundled.union(COMPILED_IN))]


def copy_notices(package: Package, folder: Path) -> None:
    info = Path(package["extracted_package_dir"]) / "info"
    folder.mkdir(parents=True)
    if (info / "licenses").is_dir():
        shutil.copytree(info / "licenses", folder, dirs_exist_ok=True)
    for file in package["files"]:
        if file.startswith("share/licenses/"):
            shutil.copy(TOOLCHAIN / file, folder)
    if not any(folder.iterdir()):
        sys.exit(f"{package['name']} has no licence file, so it cannot be bundled")
    shutil.copytree(info / "recipe", folder / "recipe")


def main(wheel: str, destination: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        tag = f"manylinux_2_28_{platform.machine()}"
        # auditwheel takes Highway's own libgcc for the system's, and would demand a newer
        # system. So it checks the tag without Highway, and then bundles everything.
        repair = ["auditwheel", "repair", wheel, "--wheel-dir"]
        run_tool(*repair, work / "checked", "--plat", tag, "--exclude", "libhwy.so.*")
        run_tool(*repair, work, "--strip")
        run_tool("wheel", "tags", "--remove", "--platform-tag", tag, *work.glob("*.whl"))
        run_tool("wheel", "unpack", "--dest", work / "trees", *work.glob("*.whl"))
        (tree,) = (work / "trees").iterdir()
        (metadata,) = tree.glob("*.dist-info")
        notices = metadata / "licenses" / "bundled"
        packages = packages_within(tree)
        for package in packages:
            copy_notices(package, notices / package["name"])
        lines = [f"{p['name']} {p['version']} ({p['build']}): {p['license']}\n" for p in packages]
        (notices / "README").write_text(INDEX + "".join(lines))
        Path(destination).mkdir(parents=True, exist_ok=True)
        run_tool("wheel", "pack", "--dest-dir", destination, tree)


if __name__ == "__main__":
    main(*sys.argv[1:])

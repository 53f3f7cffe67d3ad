# Sourced by scripts/check-release: the last commit, built and checked on other systems. Each is a
# Debian 13 in build/systems, which is kept with its packages and its compiler cache. They need root.

# Makes the system of this name if it is missing, and gives it a clean clone in /gegen.
enter() {
  ((EUID == 0)) || { echo "This step needs root." >&2 && return 1; }
  need debootstrap
  local bare=$PWD/build/systems/bare
  system=$PWD/build/systems/$1
  if [[ ! -e $bare ]]; then
    rm -rf "$bare.part" && mkdir -p "$bare.part"
    debootstrap --variant=minbase --include=ca-certificates trixie "$bare.part" >/dev/null
    mv "$bare.part" "$bare"
  fi
  [[ -e $system ]] || cp -a "$bare" "$system"
  # It reaches the network as the host does.
  cp -L --parents /etc/{hosts,resolv.conf,ssl/certs/ca-certificates.crt} "$system"
  rm -rf "$system/gegen"
  git clone --quiet --no-hardlinks . "$system/gegen"
}

# [as=USER] inside SCRIPT runs bash in the clone. The mounts end with it.
inside() {
  local user=${as:-root} certificates=/etc/ssl/certs/ca-certificates.crt
  unshare --mount sh -ec 'mount --rbind /dev "$0/dev"; mount --rbind /proc "$0/proc"; exec "$@"' "$system" \
    chroot --userspec="$user:$user" "$system" env --ignore-environment --chdir=/gegen \
    PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME="/home/$user" LANG=C.UTF-8 \
    {SSL_CERT_FILE,PIP_CERT}=$certificates CMAKE_BUILD_PARALLEL_LEVEL="$cores" \
    bash -euo pipefail -c "mkdir -p ~; $1"
}

readme_run='scripts/run predict "g^2*exp(-g^2) + 0.05*noise" -d 1000'

# The tests include the reference cases. With CI set, warnings are errors and no test may be skipped.
step_debian13() {
  enter debian13
  inside 'source scripts/packages.sh; need "${browser_packages[@]}"'
  inside "CI=true scripts/test; $readme_run"
}

# The system has no compiler, and its user no root.
step_conda() {
  enter conda
  cp "$(command -v micromamba)" "$system/usr/local/bin"
  printf '#!/bin/sh\ntouch /gegen/apt-was-called\nexit 1\n' |
    tee "$system"/usr/local/bin/{apt,apt-get,sudo} >/dev/null
  chmod +x "$system"/usr/local/bin/*
  inside 'id guest 2>/dev/null || useradd --create-home guest; chown -R guest: .'
  as=guest inside 'micromamba create --yes --quiet --file environment.yml'
  as=guest inside "micromamba run --name gegen bash -ec '$readme_run; scripts/test'"
  [[ ! -e $system/gegen/apt-was-called && ! -e $system/gegen/build/venv ]]
}

# The emulated processor has SVE, which gegen must leave alone. The C++ tests are those of the
# vector kernels and of the number types. Emulation makes this 80 minutes of CPU.
step_aarch64() {
  enter aarch64
  inside '
    dpkg --add-architecture arm64
    source scripts/packages.sh
    need g++-aarch64-linux-gnu qemu-user cmake ninja-build ccache python3 libcli11-dev nlohmann-json3-dev \
      lib{flint,mpfr,boost,openblas-serial,hwy,tomlplusplus,fmt,catch2}-dev:arm64
    build gegen gegen_tests -- -DCMAKE_TOOLCHAIN_FILE=cmake/aarch64.cmake -DGEGEN_WARNINGS_AS_ERRORS=ON
    printf "#!/bin/sh\nexec qemu-aarch64 /gegen/build/gegen \"\$@\"\n" >build/emulated
    chmod +x build/emulated
    run_tests --tests-regex "^(kernels|haar|batch|panel|real|rounding|value)_test$" --no-tests=error
    GEGEN_SLOWDOWN=200 python3 tests/check_reference.py build/emulated tests/reference/*.jsonl'
}

# The wheel is built here, and tried on a system that has Python and nothing else.
step_wheel() {
  enter wheel
  scripts/wheel 3.13
  cp dist/gegen-*-cp313-*.whl "$system/gegen"
  inside '
    source scripts/packages.sh
    need python3-venv
    if command -v c++ cc; then exit 1; fi
    python3 -m venv venv
    venv/bin/pip install --quiet --only-binary :all: gegen-*.whl
    venv/bin/python -c "import gegen; print(gegen.predict(\"tanh(g)\", d=1000))"
    grep libflint venv/lib/*/site-packages/gegen-*/licenses/bundled/README
    python3 tests/check_reference.py venv/bin/gegen tests/reference/*.jsonl'
}

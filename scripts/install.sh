# shellcheck shell=bash
# What ./dev installs. Each function does nothing when its part is already there.
: "${root:?is the top folder of the project}"

# The test cases are live bugs of exactly these versions.
iree_version=3.14.0
compiler_wheels=(torch-mlir==20261001 "iree-base-compiler==$iree_version" pytest==9.2.0)

apt_install() {
  local missing=() package elevate=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  if ! command -v apt-get >/dev/null; then
    echo "./dev installs packages on Debian only. Install these by hand, and build with CMake: ${missing[*]}" >&2
    return 1
  fi
  echo "Installing: ${missing[*]}" >&2
  [[ $EUID -eq 0 ]] || elevate=(sudo)
  "${elevate[@]}" apt-get update -qq
  "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_for_building() {
  apt_install cmake ninja-build ccache clang-22 lld-22 \
    libmlir-22-dev mlir-22-tools llvm-22-dev llvm-22-tools zlib1g-dev libzstd-dev libxml2-dev \
    qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev \
    libcli11-dev nlohmann-json3-dev libxxhash-dev libsqlite3-dev \
    fonts-dejavu-core fonts-inter graphviz
}

# Makes a Python environment in build/compilers, unless it was made from these very arguments.
# Arguments: its name, the conda-forge packages that bring its Python or '' for Debian's, the wheels.
install_environment() {
  local folder=$root/build/compilers/$1 conda
  [[ $(cat "$folder/complete" 2>/dev/null) != "$*" ]] || return 0
  echo "Installing: ${*:2}" >&2
  rm -rf "$folder"
  if [[ -z $2 ]]; then
    apt_install python3-venv
    /usr/bin/python3 -m venv "$folder"
  elif command -v micromamba >/dev/null; then
    read -ra conda <<<"$2"
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge pip "${conda[@]}" >&2
  else
    echo "Debian 12 lacks $2, so these tests take it from conda-forge. Install micromamba for that." >&2
    return 1
  fi
  "$folder/bin/python" -m pip install --quiet --disable-pip-version-check --only-binary=:all: "${@:3}" >&2
  echo "$*" >"$folder/complete"
}

# Links programs of the wheels beside lowerscope. Arguments: their folder among the packages, their names.
link_programs() {
  local folder program
  folder=$(cd "$root/build" && echo compilers/bindings/lib/python3*/site-packages/"$1")
  mkdir -p "$root/build/bin"
  for program in "${@:2}"; do
    chmod +x "$root/build/$folder/$program"
    ln -sfn "../$folder/$program" "$root/build/bin/$program"
  done
}

install_for_testing() {
  apt_install libgtest-dev libgmock-dev librapidcheck-dev mlir-15-tools mlir-16-tools mlir-19-tools \
    flang-22 chromium xvfb openbox libxtst-dev zstd
  install_environment bindings '' "${compiler_wheels[@]}" iree-base-runtime==$iree_version heir-py==2026.11.1 onnx==1.24.0
  link_programs torch_mlir/_mlir_libs torch-mlir-opt
  link_programs iree/compiler/_mlir_libs iree-opt iree-compile iree-lld
  link_programs iree/_runtime_libs iree-run-module
  link_programs heir heir-opt
}

install_frameworks() {
  install_environment frameworks 'python=3.12 pytorch-cpu=2.13.0=cpu_generic*' "${compiler_wheels[@]}" triton==3.9.0 jax==0.10.2
  install_environment circt python=3.13 circt==1.162.0
}

install_for_linting() {
  apt_install clang-format-22 clang-tidy-22 shellcheck
  install_environment linters '' ruff==0.17.8 mypy==2.5.0
}

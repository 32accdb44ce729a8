# shellcheck shell=bash
# shellcheck disable=SC2034  # The scripts that source this one use its lists.
# What tools/demo, tools/test and .ci/run share: the packages that nupi needs, and the way to build it.
# Progress goes to standard error, so that standard output holds only results.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cores=$(getconf _NPROCESSORS_ONLN)

# Debian's names. `boost` stands for whichever package holds Boost 1.81 or later.
build_packages=(
  boost
  cmake
  g++
  libcli11-dev
  libedit-dev
  libevent-dev
  libfmt-dev
  libutf8proc-dev
  libxxhash-dev
  make
  nlohmann-json3-dev
  pkg-config
  tao-pegtl-dev
)
test_packages=(
  catch2
  chromium
  chromium-driver
  chromium-sandbox
  dpkg-dev
  file
  man-db
  neovim
  python3
  tmux
  zsh
)

say() { echo "$*" >&2; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    say "There is no sudo here. Run this as root, then try again: $*"
    return 1
  fi
}

is_installed() {
  if [[ $1 == boost ]]; then
    # Each release of Boost has a package of its own, on which libboost-dev only depends.
    dpkg-query -W -f '${db:Status-Status} ${Package}\n' 'libboost1.*-dev' 2>/dev/null |
      grep -E '^installed libboost1\.(8[1-9]|9[0-9]|[0-9]{3})-dev$' >/dev/null
  else
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
  fi
}

# On Debian 12, libboost-dev is 1.74, and 1.81 has a name of its own.
boost_package() {
  local version
  version=$(LC_ALL=C apt-cache policy libboost-dev | sed -n 's/^ *Candidate: \([0-9]\)/\1/p')
  if dpkg --compare-versions "${version:-0}" ge 1.81; then echo libboost-dev; else echo libboost1.81-dev; fi
}

# install_packages PACKAGE...: installs those that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    say "This is not Debian, so nothing is installed for you. If the build fails, install a C++20 compiler,"
    say "Boost 1.81 or later, and your system's equivalents of these Debian packages:"
    say "  $*"
    return
  fi

  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  say "Installing missing Debian packages: ${missing[*]}"
  as_root apt-get update -qq >&2
  missing=("${missing[@]/#boost/$(boost_package)}")
  # Boost 1.81 cannot stand beside Boost 1.74, and removing that is the user's decision.
  if ! as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -o Dpkg::Use-Pty=0 --yes --no-remove --no-install-recommends "${missing[@]}" >&2; then
    say "The packages were not installed. If they would replace others, such as an older Boost, this shows"
    say "which and asks first: sudo apt-get install ${missing[*]}"
    return 1
  fi
}

# configure DIRECTORY [CMAKE_OPTION...]
configure() {
  cmake -S "$root" -B "$1" --log-level=WARNING "${@:2}" >&2
}

# compile DIRECTORY [TARGET]
compile() {
  cmake --build "$1" --parallel "$cores" --target "${2:-all}" >&2
}

# run_tests DIRECTORY [CTEST_OPTION...]
run_tests() {
  ctest --test-dir "$1" --parallel "$cores" --output-on-failure --no-tests=error --timeout 900 "${@:2}"
}

# shellcheck shell=bash
# The Debian 12 packages that ./dev needs, and how it installs them.

# `package:program` is not needed if the program is on PATH already. LLVM stands for the chosen version.
declare -A package_groups=(
    [build]="clangLLVM lldLLVM cmake ninja-build ccache pkg-config tzdata
        libboost1.81-dev libboost-json1.81-dev libboost-url1.81-dev libcctz-dev libcli11-dev libcsv-dev
        libcurl4-openssl-dev libexpat1-dev libexpected-dev libfmt-dev libhiredis-dev libicu-dev libjs-chart.js
        libmariadb-dev librabbitmq-dev libssl-dev libtomlplusplus-dev libzip-dev"
    [servers]="redis-server rabbitmq-server mariadb-server-core mariadb-client-core curl:curl"
    [tests]="libgtest-dev libgmock-dev libclang-rtLLVM-dev llvmLLVM g++ python3-venv ca-certificates git:git
        mariadb-client openssl:openssl chromium-headless-shell prometheus:promtool nginx:nginx
        default-jdk-headless:javac maven:mvn nodejs:node npm:npm jq:jq libfaketime galera-4"
    [lint]="libgtest-dev libgmock-dev libclang-rtLLVM-dev clang-formatLLVM clang-tidyLLVM python3-venv
        ca-certificates git:git shellcheck:shellcheck nodejs:node npm:npm jq:jq"
    [packaging]="dpkg-dev file"
    [bench]="wrk:wrk nginx libnginx-mod-http-lua lua-nginx-redis"
    [bootstrap]="buildah:buildah runc:runc debootstrap:debootstrap systemd-container:systemd-nspawn"
)

# The services that these packages would start at every boot. We only run private copies.
declare -A package_services=(
    [redis-server]=redis-server.service
    [rabbitmq-server]=rabbitmq-server.service
    [erlang-base]="epmd.socket epmd.service"
    [nginx-common]=nginx.service
    [prometheus]=prometheus.service
)

# The suffix of LLVM's programs, such as "-22". install_packages sets it.
llvm=

has() { PATH=$PATH:/usr/sbin command -v "$1" >/dev/null; }

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }

is_debian_12() { grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release; }

as_root() {
    if ((EUID == 0)); then
        "$@"
    else
        has sudo || fail "packages are missing, and there is no sudo; run ./dev once as root"
        sudo "$@"
    fi
}

update_package_lists() {
    [[ -z ${lists_updated:-} ]] || return 0
    say "Updating the package lists"
    # One broken third-party source should not stop us; a missing package will.
    as_root apt-get update -qq || true
    lists_updated=yes
}

# The version that the checks are kept clean with, or else the newest that can do the job.
choose_llvm() {
    local version
    for version in 22 {30..19}; do
        if has "clang++-$version"; then
            llvm=-$version
            return
        fi
    done
    is_debian_12 || return 0
    update_package_lists
    # Version 22 comes from bookworm-security, which a minimal system may lack.
    if apt-cache show clang-22 &>/dev/null; then llvm=-22; else llvm=-19; fi
}

missing_packages() {
    local group entry
    for group in "$@"; do
        for entry in ${package_groups[$group]//LLVM/$llvm}; do
            if [[ $entry == *:* ]] && has "${entry#*:}"; then continue; fi
            is_installed "${entry%:*}" || echo "${entry%:*}"
        done
    done | sort -u
}

# Runs as root. Debian starts a server as it installs it, unless policy-rc.d says no.
install_without_starting() {
    local policy=/usr/sbin/policy-rc.d
    if [[ ! -e $policy ]]; then
        trap 'rm -f /usr/sbin/policy-rc.d' EXIT
        printf '#!/bin/sh\nexit 101\n' >"$policy"
        chmod +x "$policy"
    fi
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends \
        -o DPkg::Lock::Timeout=600 "$@"
}

# install_packages GROUP...
install_packages() {
    local missing package services new_services=()
    choose_llvm
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0
    if ! is_debian_12; then
        say "This is not Debian 12, so nothing is installed. You need the like of: ${missing[*]}"
        return
    fi

    for package in "${!package_services[@]}"; do
        read -ra services <<<"${package_services[$package]}"
        is_installed "$package" || new_services+=("${services[@]}")
    done
    update_package_lists
    say "Installing ${missing[*]}"
    as_root bash -ec "$(declare -f install_without_starting); install_without_starting \"\$@\"" dev "${missing[@]}"
    for package in "${new_services[@]}"; do
        if has systemctl && [[ -e /lib/systemd/system/$package ]]; then as_root systemctl --quiet disable "$package"; fi
    done
}

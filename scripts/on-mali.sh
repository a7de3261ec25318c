#!/usr/bin/env bash
# usage: on-mali.sh COMMAND...
# Runs a GL program on Mesa's driver for a Mali-G57, without the chip. It draws nothing, and reports
# each shader's cycles on standard error.
#
# PHONE_MESA names the folder that holds the driver. If it is not there, it is built from Debian 12's
# source, which needs root and takes some minutes.
set -euo pipefail

prefix=${PHONE_MESA:-$HOME/.cache/phone-mesa}
no_kernel=$prefix/lib/libpanfrost_noop_drm_shim.so

build_driver() (
    cd "$(mktemp -d)"
    trap 'rm -rf "$PWD"' EXIT
    apt-get install --yes --no-install-recommends bison flex g++ libdrm-dev libexpat1-dev pkg-config python3-pip xz-utils zlib1g-dev
    python3 -m pip install --target python mako meson ninja packaging pyyaml
    export PYTHONPATH=$PWD/python PATH=$PWD/python/bin:$PATH

    # The machine's own package lists stay as they are.
    mkdir -p sources lists/partial mesa
    sed -e 's/^Types:.*/Types: deb-src/' -e 's/^Suites:.*/Suites: bookworm-backports/' -e '/^$/q' \
        /etc/apt/sources.list.d/debian.sources >sources/backports.sources
    apart=(-o "Dir::Etc::SourceList=/dev/null" -o "Dir::Etc::SourceParts=$PWD/sources" -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD")
    apt-get "${apart[@]}" update
    # A mirror may lack the files beside the one archive that is needed.
    apt-get "${apart[@]}" source --download-only --tar-only mesa || true
    tar --extract --file mesa_*.orig.tar.xz --directory mesa --strip-components 1

    meson setup build mesa --prefix "$prefix" --libdir lib --buildtype plain --wrap-mode nodownload --auto-features disabled \
        -Dgallium-drivers=panfrost -Dtools=drm-shim -Dvulkan-drivers= -Dplatforms= -Dglx=disabled \
        -Degl=enabled -Dgbm=enabled -Dgles2=enabled -Dshared-glapi=enabled
    ninja -C build install
)

[[ -e $no_kernel ]] || build_driver >&2
LD_LIBRARY_PATH=$prefix/lib LD_PRELOAD=$no_kernel EGL_PLATFORM=surfaceless PAN_GPU_ID=9093 \
    BIFROST_MESA_DEBUG=shaderdb MESA_SHADER_CACHE_DISABLE=true exec "$@"

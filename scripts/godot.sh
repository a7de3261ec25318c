#!/usr/bin/env bash
# Runs the Godot in GODOT or on PATH with these arguments. Without one it runs Debian's, which only Debian's next release
# has. So that is unpacked into the target folder with its own libraries, and the machine's packages stay as they are.
set -euo pipefail

own=${GODOT:-$(command -v godot || true)}
[[ -z $own ]] || exec "$own" "$@"

repository=$(dirname "$0")/..
folder=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-$repository/target}/tools/godot")
if [[ ! -d $folder ]]; then
    echo "Fetching Debian's Godot 4 into $folder" >&2
    partial=$folder.partial
    rm -rf "$partial"
    mkdir -p "$partial/apt/lists/partial" "$partial/apt/archives/partial"
    mirror=$(apt-get indextargets --no-release-info --format "\$(REPO_URI)" | grep --invert-match security | sed -n 1p)
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror forky main" >"$partial/apt/sources.list"
    cat >"$partial/apt/config" <<END
Dir::Etc { sourcelist "$partial/apt/sources.list"; sourceparts "-"; };
Dir::State { lists "$partial/apt/lists"; status "/dev/null"; };
Dir::Cache "$partial/apt";
APT::Sandbox::User "$(id --user --name)";
END
    apt-get -qq --config-file "$partial/apt/config" update >&2
    apt-get -qq --config-file "$partial/apt/config" install --download-only --no-install-recommends \
        godot libegl1 libgl1 libgl1-mesa-dri libgles2 libglx-mesa0 libvulkan1 mesa-vulkan-drivers >&2
    find "$partial/apt/archives" -name '*.deb' -exec dpkg-deb --extract {} "$partial" ';'
    rm -r "$partial/apt"
    mv "$partial" "$folder"
fi

libraries=$folder/usr/lib/x86_64-linux-gnu
export LIBGL_DRIVERS_PATH=$libraries/dri __EGL_VENDOR_LIBRARY_DIRS=$folder/usr/share/glvnd/egl_vendor.d
export VK_DRIVER_FILES=$folder/usr/share/vulkan/icd.d/lvp_icd.json
exec "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries:$libraries/pulseaudio" "$folder/usr/bin/godot" "$@"

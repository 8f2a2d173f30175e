name: cldoctor
description: Fails the job unless OpenCL compiles and runs a kernel on the devices that it needs
inputs:
  require:
    description: What must pass the smoke kernel (gpu, all-gpus or any)
    default: gpu
  vendor:
    description: The vendor that the device must have (nvidia, amd, intel or cpu)
  min-devices:
    description: How many distinct devices must meet the requirements
  min-opencl:
    description: The lowest OpenCL version, such as 3.0
  min-memory:
    description: The least device memory, such as 8G
  extensions:
    description: OpenCL extensions that the device must have, separated by spaces
  deny:
    description: Set to `warnings` to fail on warnings too
  wait:
    description: Seconds to keep trying while a GPU starts
runs:
  using: composite
  steps:
    - name: Download or build cldoctor unless it is installed
      shell: bash
      # A composite action sees these two only in env. They are empty for a copy in the caller's repository.
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: |
        if command -v cldoctor >/dev/null; then exit 0; fi
        export CLDOCTOR_INSTALL_DIR=$RUNNER_TEMP/cldoctor/bin

        # The release's own script picks the file for this runner, and verifies its checksum.
        install_release() {
          local script=install.sh interpreter=(sh) download=(curl -fsSL -o)
          if [[ $RUNNER_OS == Windows ]]; then
            script=install.ps1 interpreter=(powershell -NoProfile -ExecutionPolicy Bypass -File)
          fi
          command -v curl >/dev/null || download=(wget -nv -O)
          local url=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF/$script
          local file=$RUNNER_TEMP/cldoctor-$script
          "${download[@]}" "$file" "$url" && "${interpreter[@]}" "$file" >/dev/null
        }

        # Only the tag of this very version has a release; a branch or a commit is built.
        version=$(sed -n 's/^version = "\(.*\)".*/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
        if [[ $ACTION_REF == "v$version" ]] && install_release; then
          echo "Installed cldoctor $version from its release."
        elif command -v cargo >/dev/null; then
          cargo install --locked --no-default-features --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/cldoctor"
        else
          echo '::error title=cldoctor::Install cldoctor on this runner, or Rust so that it can be built.'
          exit 2
        fi
        echo "$CLDOCTOR_INSTALL_DIR" >>"$GITHUB_PATH"
    - name: Check OpenCL
      shell: bash
      # Inputs arrive as variables, so that none is ever read as shell code.
      env:
        REQUIRE: ${{ inputs.require }}
        VENDOR: ${{ inputs.vendor }}
        MIN_DEVICES: ${{ inputs.min-devices }}
        MIN_OPENCL: ${{ inputs.min-opencl }}
        MIN_MEMORY: ${{ inputs.min-memory }}
        EXTENSIONS: ${{ inputs.extensions }}
        DENY: ${{ inputs.deny }}
        WAIT: ${{ inputs.wait }}
      run: |
        set -f
        flags=("--require=${REQUIRE:-gpu}")
        for vendor in $VENDOR; do flags+=("--vendor=$vendor"); done
        for extension in $EXTENSIONS; do flags+=("--extension=$extension"); done
        cldoctor check --format github "${flags[@]}" \
          ${MIN_DEVICES:+"--min-devices=$MIN_DEVICES"} \
          ${MIN_OPENCL:+"--min-opencl=$MIN_OPENCL"} \
          ${MIN_MEMORY:+"--min-memory=$MIN_MEMORY"} \
          ${DENY:+"--deny=$DENY"} \
          ${WAIT:+"--wait=$WAIT"}

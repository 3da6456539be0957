# Error messages that `explain` and `doctor` know. Built into the program, and read only when needed.
# docs/troubleshooting.md has each example and the first sentence of its cause: tests/docs/test_troubleshooting.py --write.
#
# A pattern is in lower case, with single spaces. It starts with plain text; ^ is the start of the input. Its blanks:
#   {target} sm_90a, compute_90a or 9.0a    {code} a number    {text} a few words    {cuda}, {other}, {isa} versions
# Every line of `details` whose blanks are known is shown, and the first such line of `next`. Beside those above:
#   {cc} 9.0a    {number} 90    {toolkits} those that have the target    {unknown-target} empty, where none has
#   {isa-cuda}, {isa-driver} the first toolkit and driver for that PTX ISA
#   {torch}, after the `framework` of packages.yaml: the command that installs its newest build for that GPU
#   {feature}, {feature-targets} the feature that {text} names    {variant} the target's variant that has it
#   {has-variant}, {no-variant} empty, where one has it, or none
# A `symptom` is shown only where nothing else is found.

# These give the message whose `code` it is.
codes: ["^error {code}", "^error: {code}", "^error code {code}", "cuda error {code}", "cuda error: {code}",
        "cuda error code {code}", "cuda error code={code}", "cuda failure {code}", "cudaerror {code}",
        "cudagetdevicecount returned {code}", "cuinit {code}", "cuinit returned {code}", "cuinit failed: {code}",
        "cuinit failed with error {code}", "cuinit: {code}", "cuinit: unknown error ({code})", "cuda error ({code})",
        "^error code: {code}", "cuda error code: {code}"]

# How ptxas names a feature, where its words lack the feature's name. The longest that fits holds.
instructions: {f16 arith: fp16, atom.add.f64: fp64-atomics, m16n8k8: mma, e4m3x2: fp8.cvt, with fp8: fp8, cluster: clusters,
               cp.async.bulk: tma, bulk_group: tma, e2m1: fp4, block scale: mma.block_scale, block_scale: mma.block_scale,
               "kind::mxf4": mma.block_scale}

messages:
  - id: unsupported-architecture
    example: "Unsupported gpu architecture 'compute_70'"
    patterns: ["unsupported gpu architecture '{target}'", "value '{target}' is not defined for option 'gpu-",
               "unsupported gpu architecture"]
    cause: >-
      The toolkit lacks the target; change the toolkit or the list. The target is too new, was removed, or was renumbered.
      For a project that you cannot edit, set `NVCC_ARCH_UNSUPPORTED=nearest` with the toolchain file or the front end. At
      run time, the toolkit is the ptxas that a package such as Triton brings.
    details: ["sm_{target} is in {toolkits}.", "{unknown-target}No toolkit that the policy knows has sm_{target}."]
    next: ["nvcc-arch doctor{unknown-target}", "nvcc-arch explain sm_{target}", nvcc-arch doctor]

  - id: needs-newer-target
    example: "Feature '.bf16' requires .target sm_80 or higher"
    patterns: ["feature '{text}' requires .target {target}", "instruction '{text}' requires .target {target}",
               "requires .target {target}", requires .target]
    cause: >-
      A target of the list lacks an instruction; build that source with `--needs`. With no list, the target is nvcc's
      default. Or guard the code with a test of `__CUDA_ARCH__`.
    details: ["It needs sm_{target} or newer.", "The feature is {feature}, which these targets have: {feature-targets}."]
    next: ["nvcc-arch flags --needs {feature} {number}..", "nvcc-arch flags {number}..", nvcc-arch explain FEATURE]

  - id: needs-specific-target
    example: "Instruction 'wgmma.fence' not supported on .target 'sm_90'"
    patterns: ["instruction '{text}' not supported on .target '{target}'", "feature '{text}' not supported on .target '{target}'",
               "instruction '{text}' cannot be compiled for architecture '{target}'",
               "not supported on .target '{target}'", not supported on .target]
    cause: >-
      The instruction needs an `a` or `f` target, and `-arch=sm_90a` also builds plain PTX, which fails; use `--needs`.
    details:
      - "The feature is {feature}, which these targets have: {feature-targets}."
      - >-
        Build for sm_{variant} with `-gencode arch=compute_{variant},code=sm_{variant}`. `-arch=sm_{variant}` does not do: it also builds the
        plain PTX compute_{number}, and fails with this same message.
      - "{no-variant}No variant of sm_{number} has it, so that GPU needs other code."
    next: ["nvcc-arch flags --needs {feature} {number}-real{has-variant}", "nvcc-arch explain {feature}",
           "nvcc-arch explain sm_{target}", nvcc-arch explain FEATURE]

  - id: ptx-newer-than-ptxas
    example: Unsupported .version 8.8
    patterns: ["unsupported .version {isa}"]
    cause: >-
      The PTX is newer than the ptxas or driver that reads it. In a build, parts of two toolkits are mixed, often through
      `PATH` or a Python package that brings its own ptxas.
    details: ["PTX ISA {isa} needs the ptxas of CUDA {isa-cuda}, or driver {isa-driver}."]
    next: [nvcc-arch doctor]

  - id: nvrtc-lacks-gpu
    example: "nvrtc: error: invalid value for --gpu-architecture"
    patterns: [invalid value for --gpu-architecture]
    cause: >-
      The NVRTC that a framework brings does not know the GPU; install a build for a CUDA that does.
    next: [nvcc-arch doctor]

  - id: no-kernel-image
    code: 209
    example: no kernel image is available for execution on the device
    patterns: [no kernel image is available, cudaerrornokernelimagefordevice, cuda_error_no_binary_for_gpu]
    cause: >-
      The file has no code for this GPU; rebuild with the GPU in the list. It has neither SASS for it nor PTX that is old
      enough. Code with the suffix `a`, even its PTX, runs on one GPU only.
    next: [nvcc-arch inspect FILE]

  - id: invalid-function
    code: 98
    example: invalid device function
    patterns: [invalid device function, cudaerrorinvaliddevicefunction]
    cause: >-
      Most often, that kernel has no code for this GPU. One source may have been built for other targets than the rest.
    next: [nvcc-arch inspect FILE]

  - id: torch-lacks-gpu
    example: sm_120 is not compatible with the current PyTorch installation
    patterns: ["cuda capability {target} is not compatible", "sm_{target} is not compatible",
               "which is of cuda capability {target}", "which is of compute capability (cc) {target}"]
    cause: >-
      This build has no code for the GPU; `plan` names one that has. PyTorch's builds differ by release and by CUDA version.
    details: ["With a recent driver, the newest for {cc} is: `{torch}`"]
    next: ["nvcc-arch plan --gpu {cc}"]

  - id: torch-toolkit-mismatch
    example: The detected CUDA version (12.4) mismatches
    patterns: ["detected cuda version ({cuda}) mismatches the version that was used to compile pytorch ({other})",
               "detected cuda version (%s) mismatches {text}', '{cuda}', '{other}'", detected cuda version (%s) mismatches,
               "detected cuda version ({cuda}) mismatches", detected cuda version mismatches]
    cause: >-
      PyTorch builds extensions only with its own major CUDA release; point `CUDA_HOME` at one. Or install the PyTorch that
      was built with yours.
    details: ["nvcc is from CUDA {cuda}.", "PyTorch needs one like CUDA {other}."]
    next: [nvcc-arch doctor]

  - id: torch-unknown-target
    example: Unknown CUDA arch (10.1)
    patterns: ["unknown cuda arch ({text})", "unknown cuda arch ({target}+ptx)"]
    cause: >-
      PyTorch's `cpp_extension` refuses a value of `TORCH_CUDA_ARCH_LIST`. It takes only those of its own table, with `;` or
      single spaces between them. An older PyTorch lacks the newer GPUs, and none takes the suffix `f`.
    details: ["It refused \"{text}\".", "It refused \"{cc}+PTX\"."]
    next: [nvcc-arch doctor]

  - id: ptx-too-new
    code: 222
    example: the provided PTX was compiled with an unsupported toolchain
    patterns: [compiled with an unsupported toolchain, cudaerrorunsupportedptxversion, cuda_error_unsupported_ptx_version]
    cause: >-
      The driver is older than the PTX; update it, or build SASS for the GPU. SASS needs only a driver of the same major
      CUDA release.
    next: [nvcc-arch inspect FILE]

  - id: invalid-image
    code: 200
    example: device kernel image is invalid
    patterns: [device kernel image is invalid, cudaerrorinvalidkernelimage, cuda_error_invalid_image]
    cause: >-
      The driver is too old for the code's zstd compression or major CUDA release; update it. `--compress-mode=size` and
      `balance` use zstd, which needs driver 550 or newer. A package may bring a ptxas of a newer release. Building with an
      older toolkit and without that option does too.
    next: [nvcc-arch inspect FILE]

  - id: driver-too-old
    code: 35
    example: CUDA driver version is insufficient for CUDA runtime version
    patterns: [driver version is insufficient, cudaerrorinsufficientdriver, nvidia driver on your system is too old,
               found no nvidia driver on your system]
    cause: >-
      The driver is missing, or from an older major CUDA release than the toolkit.
    next: [nvcc-arch doctor]

  - id: container-refused
    example: "unsatisfied condition: cuda>=12.8"
    patterns: ["unsatisfied condition: cuda>={cuda}"]
    cause: >-
      The container image needs a newer driver; update it, or use an older image. The runtime starts an image only on a
      driver of the image's own CUDA version or newer, unless the image makes an exception for that brand of GPU and that driver.
    details: ["The image asks for a driver of CUDA {cuda}."]
    next: [nvcc-arch plan]

  - id: fabric-manager
    code: 802
    example: system not yet initialized
    patterns: [system not yet initialized, cudaerrorsystemnotready, cuda_error_system_not_ready]
    cause: >-
      Fabric Manager is not running; start the one of exactly the driver's version. GPUs that are joined by NVSwitch need
      it. A reboot does not help.
    next: [sudo systemctl start nvidia-fabricmanager]

  - id: driver-mismatch
    code: 803
    example: system has unsupported display driver / cuda driver combination
    patterns: [unsupported display driver / cuda driver combination, driver/library version mismatch,
               cudaerrorsystemdrivermismatch, cuda_error_system_driver_mismatch]
    cause: >-
      The driver was updated while the old kernel module stayed loaded; reboot.
    next: [nvcc-arch doctor]

  - id: compat-refused
    code: 804
    example: forward compatibility was attempted on non supported HW
    patterns: [forward compatibility was attempted, cudaerrorcompatnotsupportedondevice, cuda_error_compat_not_supported_on_device]
    cause: >-
      This GPU does not allow `cuda-compat`; take it off the library path. Containers often have it there. Use a toolkit
      that the host's driver runs.
    next: [nvcc-arch doctor]

  - id: stub-library
    code: 34
    example: CUDA driver is a stub library
    patterns: [driver is a stub library, cudaerrorstublibrary, cuda_error_stub_library]
    cause: >-
      Take the toolkit's `lib64/stubs` off `LD_LIBRARY_PATH`. It is only for linking.
    next: [nvcc-arch doctor]

  - id: no-device
    code: 100
    example: no CUDA-capable device is detected
    patterns: [no cuda-capable device is detected, cudaerrornodevice, cuda_error_no_device]
    cause: >-
      Check `CUDA_VISIBLE_DEVICES`, and start a container with `--gpus all`. The driver shows no GPU, as when that variable
      is empty. Under WSL the driver is that of Windows; do not install one inside.
    next: [nvcc-arch doctor]

  - id: host-compiler
    example: unsupported GNU version
    patterns: ["unsupported gnu version! gcc versions later than {code}", unsupported gnu version, unsupported clang version,
               unsupported microsoft visual studio version]
    cause: >-
      The host compiler is too new; name another with `-ccbin` or `CUDAHOSTCXX`. For MSVC it is `_MSC_VER` that counts, not
      the year.
    details: ["This toolkit takes GCC up to {code}."]
    next: [nvcc-arch doctor]

  # The toolkits were read in their crt/math_functions.h.
  - id: c-library
    example: incompatible with that of previous function "cospi"
    patterns: ['incompatible with that of previous function "cospi', 'incompatible with that of previous function "sinpi',
               'incompatible with that of previous function "rsqrt']
    cause: >-
      The C library's `math.h` is too new for the toolkit; use a newer toolkit, or an `nvidia/cuda` container. CUDA 13.0
      mends `cospi` and `sinpi`, and 13.2 `rsqrt`. Another host compiler does not help.
    next: [nvcc-arch plan]

  - id: lto-library
    example: elfLink linker library load error
    patterns: [elflink linker library load error]
    cause: >-
      The toolkit's `libnvvm` is missing, misplaced or from another release; install a whole toolkit from NVIDIA or conda-forge, or build without `-dlto`.
    next: [nvcc-arch doctor]

  - id: no-cuda-toolset
    example: No CUDA toolset found.
    patterns: [no cuda toolset found]
    cause: >-
      Visual Studio lacks the toolkit's integration; give CMake `-T cuda=PATH`, or use Ninja. That happens where Visual
      Studio came after the toolkit, or is the Build Tools. Either way needs an empty build folder, and Ninja a developer
      prompt.
    next: [cmake -S . -B build-ninja -G Ninja]

  - id: native-without-gpu
    example: Cannot find valid GPU for '-arch=native'
    patterns: ["cannot find valid gpu for '-arch=native'", 'is set to "native", but no']
    cause: >-
      There is no GPU; name the targets, or set `NVCC_ARCH_NATIVE_FALLBACK` for the front end. nvcc itself goes on and
      builds its default target.
    next: [nvcc-arch doctor]

  - id: family-clash
    example: same GPU code generated for non family-specific and family-specific
    patterns: [generated for non family-specific and family-specific]
    cause: >-
      The flags have both `100` and `100f`, or the like; keep the `f`.
    next: [nvcc-arch check LIST]

  - id: code-twice
    example: redefinition of keyword 'code'
    patterns: ["redefinition of keyword 'code'"]
    cause: >-
      One `-gencode` has `code=` twice; write a flag for each. No platform needs that.
    next: [nvcc-arch flags LIST]

  - id: flags-failed
    example: Unknown option '--nvcc-arch-failed'
    patterns: ["option '--nvcc-arch-failed"]
    cause: >-
      `nvcc-arch flags` failed inside `$(...)`; its message is further up.
    next: [nvcc-arch flags LIST]

  - id: compiler-test-failed
    symptom: true
    example: The CUDA compiler is not able to compile a simple test program
    patterns: [cuda compiler is not able to compile a simple test program, "cuda compiler \"{text}\" is not able to compile",
               failed to detect a default cuda architecture]
    cause: >-
      Most often, `CMAKE_CUDA_ARCHITECTURES` has a target that the toolkit lacks. CMake's first compile failed, and nvcc's
      own message follows this one.
    next: [nvcc-arch doctor]

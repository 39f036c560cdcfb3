import type { Signature } from "./signature.ts";

/** The program never got going: the engine, the image or the entrypoint. */
export const LAUNCH: Signature[] = [
  {
    id: "wrong-architecture",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /exec format error|cannot execute binary file|invalid ELF header|wrong ELF class|platform .{0,40}does not match the detected host/i,
    ],
    cause:
      "{path|Its program} cannot run here: it is built for another CPU architecture, or is a script with no #! line.",
    fix: "Pull or build the image for this host's platform, or add the missing #! line.",
  },
  {
    id: "unsupported-cpu",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [/requires a CPU with|CPU does not support|Illegal instruction|\bSIGILL\b/i],
    cause: "It uses CPU instructions, such as AVX, that this host does not have.",
    fix: "Use an image built for older CPUs, or pass the host's CPU features to the virtual machine.",
  },
  {
    id: "interpreter-missing",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /^exec \S{1,200}: no such file or directory|exec user process caused:? "?no such file|bad interpreter|cannot execute: required file not found/i,
      /(?:\\r|\^M)['’]?: (?:command )?(?:not found|No such file)|env: .{0,40}\r/i,
    ],
    cause:
      "{path|Its entrypoint} cannot be run: it has Windows line endings, or its interpreter or loader is not in the image.",
    fix: "Convert the script to LF endings and check its #! line; a binary needs the libc that it was built for.",
  },
  {
    id: "library-missing",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /(?<library>[\w.+-]{1,60}): cannot open shared object|Error loading shared library (?<library>[\w.+-]{1,60})/i,
      /version .(?<library>(?:GLIBC|GLIBCXX|CXXABI|OPENSSL)_[\d.]{1,12}). not found/,
      /error while loading shared libraries|symbol lookup error|Error relocating |undefined symbol|UnsatisfiedLinkError|DllNotFoundException|valid ICU package/i,
    ],
    cause: "The image lacks {library|a system library} in the version that the program was built for.",
    fix: "Install the library in the image, or build on the same base image that it runs on.",
  },
  {
    id: "command-missing",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /"(?<command>[^"]{1,120})": (?:executable file not found|stat )/,
      /(?<command>[^\s:]{1,120}): command not found/,
      /(?:sh|entrypoint|\bline \d{1,5}|exec): (?:\d{1,5}: )?(?<command>[^\s:]{1,120}): not found/,
      /\bexec (?<command>\S{1,120}) failed: No such file|\bspawn (?<command>\S{1,120}) ENOENT|can't execute '(?<command>[^']{1,120})': No such/,
      /Missing script: "?(?<command>[\w:-]{1,60})|Unable to access jarfile (?<command>\S{1,120})|executable file not found|no main manifest attribute/i,
    ],
    cause: "{command|The command that it runs} is not in the image, or not on its PATH.",
    fix: "Correct the command, or install it in the image. Check that no mount hides it.",
  },
  {
    id: "script-broken",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /(?:sh|\bline \d{1,5}|: \d{1,5}): (?:syntax error|bad substitution|set: (?:illegal|invalid) option)|syntax error near unexpected token/i,
    ],
    cause: "Its start-up script is not valid for this shell: {message}.",
    fix: "Correct the script, and check its line endings and whether it needs bash.",
  },
  {
    id: "port-in-use",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /address (?:already )?in use|EADDRINUSE|AddrInUse|port is already allocated|port \d{1,5} (?:is|was) (?:already )?in use|Connection in use: /i,
    ],
    cause: "It cannot listen on {endpoint|its port}, because something else already does.",
    fix: "Stop whatever holds the port (`docker ps`, `ss -ltnp`), or choose another.",
  },
  {
    id: "bind-address",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /(?:bind|listen).{0,100}(?:cannot assign requested address|address not available|EADDRNOTAVAIL)|Address family not supported/i,
    ],
    cause: "It is set to listen on {endpoint|an address}, which the container does not have.",
    fix: "Have it listen on 0.0.0.0.",
  },
  {
    id: "network-missing",
    type: "network_error",
    strength: "root",
    restart: "never",
    patterns: [
      /\bnetwork (?<network>[\w.-]{1,80}) not found|No such network|cannot join network|failed to (?:create endpoint|set up container networking: (?!driver))|no available IPv4 addresses/i,
    ],
    cause: "Docker cannot attach it to its network: {message}.",
    fix: "Recreate the network and then the container (`docker compose up -d --force-recreate`).",
  },
  {
    id: "mount-failed",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /bind source path does not exist|error while (?:mounting volume|creating mount source)|invalid mount config|failed to mount local volume/i,
    ],
    cause: "Docker cannot make one of its mounts: {message}.",
    fix: "Make the mount's source available on the host, or correct the mount.",
  },
  {
    id: "device-lost",
    type: "app_crash",
    strength: "root",
    restart: "if-it-had-worked",
    patterns: [
      /Failed to initialize NVML: Unknown Error|CUDA_ERROR_NO_DEVICE|no CUDA-capable device|device (?:was )?disconnected/i,
    ],
    cause: "It has no access to a device that it uses: {message}.",
    fix: "Check the device on the host; a restart then attaches it again.",
  },
  {
    id: "device-missing",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /could not select device driver|error gathering device information|nvidia-container-cli|Found no NVIDIA driver|driver version is insufficient|Cannot open TUN\/TAP/i,
    ],
    cause: "A device or driver that it needs is not available: {message}.",
    fix: "Attach the device or install its driver on the host, and pass it to the container.",
  },
  {
    id: "wrong-user",
    type: "config_error",
    strength: "root",
    restart: "never",
    patterns: [
      /unable to find (?:user|group)|no matching entries in (?:passwd|group)|(?:cannot|can not|must not|must|refus\w{1,3} to) (?:be )?run .{0,20}as root|"root" execution .{0,40}not permitted|getpwnam\(.{0,40}failed|uid not found/i,
    ],
    cause: "It cannot run as the user that it was given: {message}.",
    fix: "Correct the container's `user` setting.",
  },
  {
    id: "not-permitted",
    type: "config_error",
    strength: "symptom",
    restart: "never",
    patterns: [/operation not permitted|\bEPERM\b|Bad system call|you must be root/i],
    cause: "The container lacks a privilege that the program needs: {message}.",
    fix: "Grant the one capability that it needs (`cap_add`), or correct the user that it runs as.",
  },
];

"""Starts WriterID from a checkout, first installing whatever is missing into .venv.

python main.py [ARGUMENTS]        the same as `writerid [ARGUMENTS]`
python main.py test [ARGUMENTS]   the tests; the arguments go to pytest
python main.py setup              install all that the window and the tests need, and stop
"""

import os
import re
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
WINDOWS = sys.platform == "win32"
SCRIPTS = ENVIRONMENT / ("Scripts" if WINDOWS else "bin")
PYTHON = str(SCRIPTS / ("python.exe" if WINDOWS else "python"))

INSTALLERS = ("apt-get install -y", "dnf install -y", "pacman -S --needed --noconfirm")
# What Qt needs of Linux, and the package that provides it under each of those installers.
LIBRARIES = {
    "libEGL.so.1": ("libegl1", "mesa-libEGL", "libglvnd"),
    "libGL.so.1": ("libgl1", "mesa-libGL", "libglvnd"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("fontconfig", "fontconfig", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", *["xcb-util-renderutil"] * 2),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
}
FONTS = {  # by language; there are writing prompts in each
    "en": ("fonts-dejavu-core", "dejavu-sans-fonts", "ttf-dejavu"),
    "zh-cn": ("fonts-wqy-microhei", "google-noto-sans-cjk-fonts", "wqy-microhei"),
}
VIRTUAL_SCREEN = {
    "xvfb-run": ("xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"),
    "xauth": ("xauth", "xorg-x11-xauth", "xorg-xauth"),
}


def say(sentence: str) -> None:
    print(sentence, file=sys.stderr, flush=True)


def run(*command: str) -> bool:
    """Standard output is kept for WriterID's results."""
    return subprocess.call(command, stdout=sys.stderr) == 0


def output_of(*command: str) -> str:
    """Empty if the program is missing or fails."""
    try:
        return subprocess.run(command, capture_output=True, errors="replace", check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return ""


def marker(step: str) -> Path:
    """Exists once `step` is done, until the requirements change or the checkout moves."""
    state = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "main.py"))
    return ENVIRONMENT / f"writerid-{step}-{zlib.crc32(state + bytes(ROOT)):08x}"


def install_system_packages(packages: list[tuple[str, ...]]) -> str:
    """Tries to install them. Returns the advice to give if that has not worked."""
    for column, installer in enumerate(INSTALLERS):
        if shutil.which(installer.split()[0]):
            line = " ".join([installer, *dict.fromkeys(names[column] for names in packages)])
            steps = ["apt-get update", line] if column == 0 else [line]
            say(f"Installing system packages: {line}")
            sudo = ["sudo"] if sys.stdin and sys.stdin.isatty() else ["sudo", "-n"]
            if os.geteuid() == 0 or shutil.which("sudo"):
                run(*(sudo if os.geteuid() else []), "sh", "-c", "; ".join(steps))
            return "Run this, then try again:\n  " + " && ".join(f"sudo {step}" for step in steps)
    return "Install your system's equivalents of: " + " ".join(names[0] for names in packages)


def missing_libraries() -> list[tuple[str, ...]]:
    import ctypes

    missing = []
    for library, packages in LIBRARIES.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(packages)
    return missing


def prepare_linux(*, virtual_screen: bool) -> None:
    def required() -> list[tuple[str, ...]]:
        programs = VIRTUAL_SCREEN if virtual_screen else {}
        return missing_libraries() + [programs[name] for name in programs if not shutil.which(name)]

    def fonts() -> list[tuple[str, ...]]:
        return [
            FONTS[language] for language in FONTS if not output_of("fc-list", f":lang={language}")
        ]

    if packages := required() + fonts():
        advice = install_system_packages(packages)
        if required():
            sys.exit(f"The window needs system packages that could not be installed. {advice}")
        if fonts():
            say(f"Some writing prompts need a font that could not be installed. {advice}")


def torch_build(gpu: str, *, windows: bool) -> str:
    """The CUDA build that suits `gpu`, which is "driver, capability"; "" where PyPI's does."""
    found = re.match(r"(\d+)\S*, (\d+\.\d+)", gpu)
    if not found:
        return ""
    driver, capability = map(float, found.groups())
    if driver >= 580 and capability >= 7.5:  # what CUDA 13 needs
        return "cu130" if windows else ""  # PyPI's has CUDA 13 on Linux, and none on Windows
    # CUDA 12.8 brought the kernels of the RTX 50 series; its builds lack those of older cards.
    return "cu128" if capability >= 10 else "cu126"


def install_torch_for_gpu() -> None:
    """Does nothing where the torch that pip would choose by itself is the right one."""
    query = ("nvidia-smi", "--query-gpu=driver_version,compute_cap", "--format=csv,noheader")
    build = torch_build(output_of(*query), windows=WINDOWS)
    if not build or output_of(PYTHON, "-m", "pip", "show", "torch"):  # the user's choice stays
        return
    if not pip_install("--index-url", f"https://download.pytorch.org/whl/{build}", "torch"):
        say(
            f"The {build} build of torch could not be installed, so this GPU will not be used. "
            f"To try again, delete {ENVIRONMENT} and run the same command."
        )


def pip_install(*arguments: str) -> bool:
    return run(PYTHON, "-m", "pip", "install", "--disable-pip-version-check", *arguments)


def create_environment() -> None:
    if output_of(PYTHON, "-m", "pip", "--version"):
        return
    if not output_of(sys.executable, "-m", "ensurepip", "--version"):  # Debian ships it apart
        advice = install_system_packages(
            [(f"python3.{sys.version_info.minor}-venv", "python3-pip", "python-pip")]
        )
        if not output_of(sys.executable, "-m", "ensurepip", "--version"):
            sys.exit(f"This Python cannot create environments. {advice}")
    if not run(sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)):
        sys.exit(f"Could not create {ENVIRONMENT}.")


def install_project(*, extras: str) -> None:
    say(f"Setting WriterID up in {ENVIRONMENT}. The first time takes a few minutes.")
    # pip writes INSTALLER last, but takes a package that it was stopped in for installed.
    for pattern in ("lib/*/site-packages/*.dist-info", "Lib/site-packages/*.dist-info"):
        for record in ENVIRONMENT.glob(pattern):
            if not (record / "INSTALLER").exists():
                shutil.rmtree(record)
    create_environment()
    install_torch_for_gpu()
    if not pip_install("--editable", f"{ROOT}{extras}"):
        sys.exit("Set-up did not finish; the reason is above. Run the same command to go on.")


def set_up(*, window: bool, testing: bool, virtual_screen: bool) -> None:
    if not (Path(PYTHON).exists() and marker("tests" if testing else "app").exists()):
        install_project(extras="[dev]" if testing else "")
        for step in ("app", "tests") if testing else ("app",):
            marker(step).touch()
    system = marker("virtual-screen" if virtual_screen else "screen")
    if window and sys.platform == "linux" and not system.exists():
        prepare_linux(virtual_screen=virtual_screen)
        system.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  (any Python may be asked to run this file)
        sys.exit("WriterID needs Python 3.11 or later.")
    verb = arguments[0] if arguments else ""
    testing = verb in ("test", "setup")
    screen = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    virtual_screen = testing and sys.platform == "linux" and not screen
    window = testing or verb in ("", "demo") or verb.startswith("--")
    set_up(
        window=window and verb not in ("--help", "--version"),
        testing=testing,
        virtual_screen=virtual_screen,
    )
    if verb == "setup":
        return 0
    command = [str(SCRIPTS / "writerid"), *arguments]
    if testing:
        os.chdir(ROOT)
        command = [PYTHON, "-m", "pytest", *arguments[1:]]
    if virtual_screen:
        command = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", *command]
    if not WINDOWS:
        os.execvp(command[0], command)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command to go on.")

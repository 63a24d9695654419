"""File names made from users' text."""

import re
import unicodedata

_LONGEST_BYTES = 120
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[\d¹²³]) *(\.|$)", re.IGNORECASE)


def safe_file_name(text: str) -> str:
    """One visible name that every system accepts. Different texts may give the same name."""
    name = "".join(
        "_" if c in '<>:"/\\|?*' or unicodedata.category(c) in ("Cc", "Cf", "Cs") else c
        for c in unicodedata.normalize("NFC", text)
    )
    name = name.encode()[:_LONGEST_BYTES].decode(errors="ignore").lstrip(" .-~").rstrip(" .")
    return "_" + name if not name or _DEVICE.match(name) else name

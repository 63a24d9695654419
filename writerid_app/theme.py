"""Light and dark colours. Those that carry meaning stay apart for colour-blind users."""

from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

ICONS = Path(str(files("resources"))) / "icons"
CHOICES = ("system", "light", "dark")


@dataclass(frozen=True)
class Colours:
    window: str
    paper: str
    text: str
    muted: str
    line: str  # borders, grids and empty bars
    accent: str  # real strokes, the leading writer
    on_accent: str
    tint: str  # the accent as a background
    imaginary: str  # pen-up strokes
    stranger: str  # "not enrolled", and warnings
    lit: str  # a window that is pointed at, or has just been sampled
    against: str  # writing that weighs against a writer; the accent is for them
    neutral: str  # writing that weighs neither way, or only surrounds what is meant
    series: tuple[str, ...]  # after Okabe and Ito, for writers side by side


LIGHT = Colours(
    window="#f1f3f6",
    paper="#ffffff",
    text="#1b2430",
    muted="#616c7c",
    line="#dadfe6",
    accent="#0b63b8",
    on_accent="#ffffff",
    tint="#e1edfa",
    imaginary="#d8402a",
    stranger="#b25e00",
    lit="#e69f00",
    against="#c75b00",
    neutral="#b3bbc7",
    series=("#0b63b8", "#009e73", "#c45c9c", "#e69f00", "#56b4e9", "#d55e00", "#7a68c4"),
)
DARK = Colours(
    window="#14171c",
    paper="#1e232b",
    text="#e7ebf0",
    muted="#9aa5b4",
    line="#353d49",
    accent="#62b0f5",
    on_accent="#0c1620",
    tint="#243b54",
    imaginary="#ff7d66",
    stranger="#f2b134",
    lit="#f0e442",
    against="#f59b42",
    neutral="#586374",
    series=("#62b0f5", "#2fc79b", "#e394c4", "#f0e442", "#b5e0fa", "#f58542", "#a99af0"),
)

_STYLE = Template("""
QLabel[role="title"] { font-size: 16pt; font-weight: 600; }
QLabel[role="heading"] { font-weight: 600; }
QLabel[role="hint"] { color: $muted; }
QLabel[role="warning"] { color: $stranger; }
QLabel[role="banner"] { background: $tint; border-radius: 8px; padding: 7px 12px; }
QFrame[role="card"] { background: $paper; border: 1px solid $line; border-radius: 8px; }
QFrame[role="notice"] { background: $tint; border-radius: 8px; }
QPushButton { background: $paper; border: 1px solid $line; border-radius: 6px; padding: 6px 12px; }
QPushButton:hover, QPushButton:focus { border-color: $accent; }
QPushButton:checked, QPushButton:pressed { background: $tint; border-color: $accent; }
QPushButton[role="primary"] {
    background: $accent; border-color: $accent; color: $on_accent; font-weight: 600;
}
QPushButton[role="primary"]:focus { border-color: $text; }
QPushButton:disabled { background: transparent; border-color: $line; color: $muted; }
QLineEdit { background: $paper; border: 1px solid $line; border-radius: 6px; padding: 5px; }
QLineEdit:focus { border-color: $accent; }
QAbstractSpinBox QLineEdit, QComboBox QLineEdit { border: none; padding: 0; }
QComboBox, QAbstractSpinBox {
    background: $paper; border: 1px solid $line; border-radius: 6px; padding: 4px 6px;
}
QComboBox:focus, QAbstractSpinBox:focus { border-color: $accent; }
QComboBox::drop-down, QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {
    border: none; width: 20px;
}
QComboBox::down-arrow, QAbstractSpinBox::down-arrow { image: url("$icons/down.svg"); }
QAbstractSpinBox::up-arrow { image: url("$icons/up.svg"); }
QCheckBox::indicator, QRadioButton::indicator {
    width: 14px; height: 14px; background: $paper; border: 1px solid $muted; border-radius: 4px;
}
QRadioButton::indicator { border-radius: 8px; }
QCheckBox::indicator:checked, QRadioButton::indicator:checked {
    background: #1a73c8; border-color: #1a73c8; image: url("$icons/tick.svg");
}
QCheckBox::indicator:disabled { border-color: $line; }
QCheckBox::indicator:checked:disabled { background: $muted; }
QSlider::groove:horizontal { background: $line; height: 4px; border-radius: 2px; }
QSlider::handle:horizontal { background: $accent; width: 14px; margin: -5px 0; border-radius: 7px; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QListWidget::item { padding: 4px; }
QListWidget::item:selected { background: $tint; color: $text; }
QMenu { background: $paper; border: 1px solid $line; padding: 4px; }
QMenu::item { padding: 5px 18px 5px 10px; border-radius: 4px; }
QMenu::item:selected { background: $tint; color: $text; }
QMenu::item:disabled { color: $muted; }
QMenu::separator { background: $line; height: 1px; margin: 4px; }
QProgressBar { background: $line; border: none; border-radius: 4px; text-align: center; }
QProgressBar::chunk { background: $accent; border-radius: 4px; }
QTabWidget::pane { border: none; }
QTabBar::tab { color: $muted; padding: 6px 12px; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: $text; border-bottom-color: $accent; }
QToolButton { border: none; border-radius: 6px; padding: 5px 9px; }
QToolButton:hover { background: $line; }
QToolButton:checked { background: $tint; }
QPushButton::menu-indicator { subcontrol-position: right center; right: 8px; }
QSplitter::handle { background: transparent; }
QStatusBar::item { border: none; }
QToolTip { background: $paper; color: $text; border: 1px solid $line; padding: 4px; }
""")


def colours() -> Colours:
    """The colours in use. Read them when painting; a widget is repainted when they change."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def rank_colour(rank: int) -> QColor:
    """A colour for each of many things, in which neighbours differ in both hue and lightness."""
    hues = colours().series[1:]  # the first is the colour of all the other ink
    lap, colour = rank // len(hues) % 5, QColor(hues[rank % len(hues)])
    hue = (colour.hslHueF() + (0, -0.03, 0.02, -0.055, 0.04)[lap]) % 1
    lightness = colour.lightnessF() + (0, -0.13, -0.06, 0.05, -0.19)[lap]
    least, most = (0.45, 0.8) if colours() is DARK else (0.22, 0.58)  # to show on the paper
    return QColor.fromHslF(
        hue, min(colour.hslSaturationF(), 0.85), min(max(lightness, least), most)
    )


def weight_colour(strength: float, chosen: Colours | None = None) -> QColor:
    """The one scale for evidence: -1 is all against, 0 neutral, and 1 all for."""
    chosen = chosen or colours()
    start, end = QColor(chosen.neutral), QColor(chosen.accent if strength > 0 else chosen.against)
    channels = zip(start.getRgbF(), end.getRgbF(), strict=True)  # type: ignore[call-overload]
    return QColor.fromRgbF(*(a + (b - a) * min(abs(strength), 1) for a, b in channels))


def apply(choice: str) -> None:
    """Dress the whole application as one of CHOICES."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    application.setStyleSheet("")  # widgets under a style sheet keep the palette that they had
    application.setStyle("Fusion")
    application.setPalette(_palette(chosen))
    application.setStyleSheet(_STYLE.substitute(asdict(chosen), icons=ICONS.as_posix()))


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.paper), QColor(chosen.window))
    texts = (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)
    for colour, *roles in (
        (chosen.paper, role.Base, role.ToolTipBase),
        (chosen.window, role.AlternateBase),
        (chosen.text, *texts),
        (chosen.muted, role.PlaceholderText),
        (chosen.line, role.Mid, role.Midlight),
        (chosen.accent, role.Highlight, role.Accent, role.Link),
        (chosen.on_accent, role.HighlightedText),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.muted))
    return palette

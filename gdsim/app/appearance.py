"""Dresses the widgets in a figure theme."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from gdsim.figures.painting import leading_to_painting
from gdsim.figures.theme import DARK, LIGHT, Theme, font_family

Role = QPalette.ColorRole


def system_theme() -> Theme:
    return DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


def dress(theme: Theme) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if app.property("theme") == theme.name:
        return
    if app.property("theme") is None:
        app.setStyle("Fusion")
        font = QFont(font_family())
        font.setPixelSize(15 if app.primaryScreen().size().height() >= 1000 else 13)
        app.setFont(font)
    app.setProperty("theme", theme.name)
    with leading_to_painting():
        app.setStyleSheet("")  # replacing one sheet by another takes Qt three times as long
        app.setPalette(_palette(theme))
        app.setStyleSheet(_style_sheet(theme))


def _palette(theme: Theme) -> QPalette:
    palette = QPalette(QColor(theme.panel), QColor(theme.panel))
    colours = {
        theme.paper: (Role.Base, Role.ToolTipBase, Role.HighlightedText, Role.Button),
        theme.panel: (Role.AlternateBase,),
        theme.ink: (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText),
        theme.muted: (Role.PlaceholderText,),
        theme.rule: (Role.Mid, Role.Midlight),
        theme.accent: (Role.Highlight, Role.Accent, Role.Link),
        theme.alarm: (Role.BrightText,),
    }
    for colour, roles in colours.items():
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#808a96"))
    return palette


def _style_sheet(theme: Theme) -> str:
    """Widgets opt in with a `kind` property: heading, muted, alarm, link, picker or primary."""
    return f"""
    QLabel[kind=heading] {{ font-weight: 600; }}
    QLabel[kind=muted] {{ color: {theme.muted}; }}
    QLabel[kind=alarm] {{ color: {theme.alarm}; }}
    QLineEdit, QPlainTextEdit, QPushButton, QListWidget#runs {{
        background: {theme.paper}; border: 1px solid {theme.rule}; border-radius: 5px;
    }}
    QLineEdit {{ padding: 4px 5px; }}
    QPushButton {{ padding: 5px 12px; }}
    QPushButton:hover {{ border-color: {theme.muted}; }}
    QPushButton:checked, QPushButton:pressed {{ background: {theme.rule}; }}
    QPushButton[kind=primary], QPushButton:default {{
        background: {theme.accent}; border-color: {theme.accent}; color: {theme.paper}; font-weight: 600;
    }}
    QPushButton:disabled {{ background: {theme.panel}; border-color: {theme.rule}; color: #808a96; }}
    QLineEdit:focus, QPlainTextEdit:focus, QPushButton:focus, QToolButton:focus {{
        border-color: {theme.accent};
    }}
    QPushButton[kind=primary]:focus, QPushButton:default:focus {{ border-color: {theme.ink}; }}
    QLineEdit[kind=alarm] {{ border-color: {theme.alarm}; }}
    QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px; }}
    QToolButton:hover, QToolButton:checked {{ background: {theme.rule}; }}
    QToolButton[kind=link] {{ color: {theme.accent}; padding: 3px 4px; }}
    QToolButton[kind=picker] {{
        background: {theme.paper}; border-color: {theme.rule}; padding: 7px 6px; font-weight: 600;
    }}
    QToolButton[kind=picker]:hover, QToolButton[kind=picker]:focus {{ border-color: {theme.accent}; }}
    QToolButton::menu-indicator {{ image: none; }}
    QListWidget#runs::item {{ padding: 3px 2px; }}
    QListWidget#runs::item:selected {{ background: {theme.rule}; color: {theme.ink}; }}
    QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    QMenu {{ background: {theme.paper}; border: 1px solid {theme.rule}; padding: 3px; }}
    SurfaceGallery {{ border: 1px solid #808a96; }}
    QMenu::item:selected {{ background: {theme.accent}; color: {theme.paper}; }}
    QMenu::item:disabled {{ background: none; color: #808a96; }}
    QMenu::separator {{ height: 1px; margin: 3px 8px; background: {theme.rule}; }}
    QScrollBar {{ background: transparent; }}
    QScrollBar:vertical {{ width: 12px; }}
    QScrollBar:horizontal {{ height: 12px; }}
    QScrollBar::handle {{ background: #808a96; border-radius: 3px; margin: 3px; }}
    QScrollBar::handle:vertical {{ min-height: 28px; }}
    QScrollBar::handle:horizontal {{ min-width: 28px; }}
    QScrollBar::handle:hover {{ background: {theme.accent}; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QComboBox {{ min-height: 26px; }}
    QCheckBox::indicator:unchecked, QListWidget::indicator:unchecked {{
        border: 1px solid #808a96; border-radius: 2px; background: {theme.paper};
    }}
    QSlider::groove:horizontal {{ height: 4px; border-radius: 2px; background: {theme.rule}; }}
    QSlider::sub-page:horizontal {{ border-radius: 2px; background: {theme.accent}; }}
    QSlider::handle:horizontal {{
        width: 12px; margin: -6px 0; border-radius: 8px;
        background: {theme.paper}; border: 2px solid {theme.accent};
    }}
    QSlider::handle:horizontal:focus, QSlider::handle:horizontal:hover {{ background: {theme.accent}; }}
    QProgressBar {{ max-height: 6px; border: none; border-radius: 3px; background: {theme.rule}; }}
    QProgressBar::chunk {{ border-radius: 3px; background: {theme.accent}; }}
    """

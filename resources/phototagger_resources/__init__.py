"""Icons, the style sheet, the starter vocabulary and the desktop entry."""

from pathlib import Path

FOLDER = Path(__file__).parent

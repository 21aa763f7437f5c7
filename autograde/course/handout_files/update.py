"""Bring the folder that you work in up to date with this hand-out: `python3 update.py FOLDER`."""

from pathlib import Path

from updater.command import main

if __name__ == "__main__":
    main(Path(__file__).parent)

"""The player: its scripts, styles and markup, and what it draws, a window at a time or all in one file."""

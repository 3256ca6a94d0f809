"""Renderers: one scene becomes SVG for the app and notebooks, or text for a terminal."""

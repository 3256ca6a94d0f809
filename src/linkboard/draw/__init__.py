"""Renderers: one scene becomes SVG for the app, PDF for paper, or text for a terminal."""

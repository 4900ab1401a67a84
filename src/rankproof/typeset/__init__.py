"""Formulas and prose as MathML, HTML and Markdown."""

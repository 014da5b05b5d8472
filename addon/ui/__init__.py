"""Operators, menus and panels. The work itself is done in `filling`, `caps`, `drawings` and `live`.

Operators    fill, wrap, text, import_files, export_3mf, live_operators, and their `menus`
They share   base, faults, onto, import_onto
The options  options, profile_editor, presets, preset_values, outline_sizes
Live panel   live_panel, live_buttons, import_panel
"""

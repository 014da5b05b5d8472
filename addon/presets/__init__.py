"""Named sets of options, for the panels and the command.

preset    what a preset holds, and how its lengths are fitted to an outline
bundled   the presets that come with Earclip
saved     the user's own, as files. Only to find their folder does it need Blender
"""

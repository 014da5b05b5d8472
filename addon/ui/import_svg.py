"""File > Import, and dropping SVG files on the 3D view or the Outliner."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import bpy
from bpy_extras.io_utils import ImportHelper, poll_file_object_drop

from ..core.errors import OutlineError
from ..objects import select_only
from ..placement import BOUNDS, DEFAULT_SIZE, ORIGINS, SMALLEST_SIZE, Placement
from ..progress import progress_indicator
from .options import draw_options, option_properties, options_of

_LABEL = "SVG as Mesh (Earclip)"
_props: Any = bpy.props  # the stubs say that these functions return nothing
_UNSAVED = {"HIDDEN", "SKIP_SAVE", "SKIP_PRESET"}


class IMPORT_SCENE_OT_earclip_svg(bpy.types.Operator, ImportHelper):  # type: ignore[misc]
    """Import SVG files as filled meshes, with a material per colour"""

    bl_idname = "import_scene.earclip_svg"
    bl_label = "Earclip Import SVG"
    bl_options = {"REGISTER", "UNDO", "PRESET"}

    def invoke(self, context: Any, event: Any) -> Any:
        return self.invoke_popup(context)  # a dialog for dropped files, else the file browser

    def draw(self: Any, context: Any) -> None:
        self.layout.use_property_split = True
        self.layout.use_property_decorate = False
        size = self.layout.row()
        size.active = not self.keep_size
        size.prop(self, "size")
        for name in ("keep_size", "origin", "bounds"):
            self.layout.prop(self, name)
        self.layout.separator()
        draw_options(self.layout, self, unused=("gap",))  # a filled path closes across any gap

    def execute(self: Any, context: Any) -> Any:
        # The SVG libraries are loaded on first use, not each time Blender starts.
        from ..svg.fill import fill_svg
        from ..svg.objects import add_objects

        try:
            options = options_of(self)
            placement = Placement(None if self.keep_size else self.size, self.origin, self.bounds)
        except ValueError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        paths = self._paths()
        artworks, errors = [], []
        with progress_indicator(0, 1) as show:
            for done, path in enumerate(paths):
                show(done / len(paths))
                try:
                    artwork = fill_svg(path, options, placement)
                except OutlineError as error:
                    errors.append(str(error))
                    continue
                artworks.append((path.stem, artwork))
                for warning in artwork.warnings:
                    self.report({"WARNING"}, f'"{path.name}": {warning}')
        if errors:
            self.report({"WARNING" if artworks else "ERROR"}, "\n".join(errors))
        if not artworks:
            return {"CANCELLED"}
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        objects = add_objects(artworks, context.collection)
        select_only(objects, objects[0])
        return {"FINISHED"}

    def _paths(self: Any) -> list[Path]:
        """Several files come as a folder and names, and one may come as a path."""
        names = [Path(self.directory, file.name) for file in self.files if file.name] or [self.filepath]
        return [Path(bpy.path.abspath(str(name))) for name in names]


IMPORT_SCENE_OT_earclip_svg.__annotations__ = {
    "filepath": _props.StringProperty(subtype="FILE_PATH", options=_UNSAVED),
    "directory": _props.StringProperty(subtype="DIR_PATH", options=_UNSAVED),
    "files": _props.CollectionProperty(type=bpy.types.OperatorFileListElement, options=_UNSAVED),
    "filter_glob": _props.StringProperty(default="*.svg", options=_UNSAVED),
    "size": _props.FloatProperty(
        name="Size",
        description="The length of the longest side",
        default=DEFAULT_SIZE,
        soft_min=SMALLEST_SIZE,
        subtype="DISTANCE",
    ),
    "keep_size": _props.BoolProperty(
        name="Keep Size", description="Use the file's own size, at 96 pixels an inch"
    ),
    "origin": _props.EnumProperty(
        name="Origin", description="The point that becomes the origin", items=[*map(tuple, ORIGINS)]
    ),
    "bounds": _props.EnumProperty(
        name="Bounds", description="What size and origin refer to", items=[*map(tuple, BOUNDS)]
    ),
    **option_properties(),
}


class IO_FH_earclip_svg(bpy.types.FileHandler):
    bl_label = _LABEL
    bl_import_operator = IMPORT_SCENE_OT_earclip_svg.bl_idname
    bl_file_extensions = ".svg"

    @classmethod
    def poll_drop(cls, context: Any) -> bool:
        return bool(poll_file_object_drop(context))


def _menu_entry(menu: Any, context: Any) -> None:
    menu.layout.operator(IMPORT_SCENE_OT_earclip_svg.bl_idname, text=f"{_LABEL} (.svg)")


def register() -> None:
    bpy.utils.register_class(IMPORT_SCENE_OT_earclip_svg)
    bpy.utils.register_class(IO_FH_earclip_svg)
    bpy.types.TOPBAR_MT_file_import.append(_menu_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_import.remove(_menu_entry)
    bpy.utils.unregister_class(IO_FH_earclip_svg)
    bpy.utils.unregister_class(IMPORT_SCENE_OT_earclip_svg)

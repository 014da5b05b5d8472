"""File > Import, and dropping files on the 3D view or the Outliner: an operator for each format."""

from __future__ import annotations

from operator import attrgetter
from pathlib import Path
from typing import Any, ClassVar

import bpy
from bpy_extras.io_utils import ImportHelper, poll_file_object_drop

from ..core.base.progress import step_of
from ..core.model.errors import OutlineError
from ..core.model.option_specs import Kind
from ..drawings.importing import Importer
from ..formats.model import Model, lay_out
from ..formats.table import FORMATS, Format
from ..live.create import active_collection
from ..live.imports.create import FileModel, LiveImporter, add
from ..scene.model import add_files, host_of
from ..scene.objects import hide_objects
from ..scene.progress import progress_indicator
from ..scene.properties import option_properties, options_of, spec_property
from .base import report_errors, report_result, run_for_caller, show_results
from .fill import set_menu_defaults
from .import_onto import ONTO_ACTIVE, SIDE, FilesOnTarget, target_of
from .onto import TARGET_PROPERTIES, forget_relief, target_specs
from .options import draw_options

_props: Any = bpy.props  # the stubs say that these functions return nothing
_UNSAVED = {"HIDDEN", "SKIP_SAVE"}
_SHARE_OF_FILLING = 0.8  # about its share of the time, for reports of progress

_handed_over: list[list[Model]] = []


class _Import(ImportHelper):
    bl_options = {"REGISTER", "UNDO"}
    format: ClassVar[Format]
    _from_browser = False

    @property
    def has_target(self: Any) -> bool:
        return bool(self.onto_active)

    def invoke(self: Any, context: Any, event: Any) -> Any:
        self._from_browser = not self.properties.is_property_set("filepath")
        _forget_last_file(self.properties, self.format)
        forget_relief(self)
        set_menu_defaults(self.properties)
        return self.invoke_popup(context)  # a dialog for dropped files, else the file browser

    def draw(self: Any, context: Any) -> None:
        draw_options(
            self.layout, self, self.format.job, [*self.format.specs, ONTO_ACTIVE, *target_specs(self, SIDE)]
        )

    def execute(self: Any, context: Any) -> Any:
        with run_for_caller(self, context):
            models = _handed_over.pop() if _handed_over else self._filled(context)
            if models and self._from_browser:
                self._hand_over(models, context.window)
            elif models:
                try:
                    self._add(models, context)
                    return {"FINISHED"}
                except OutlineError as error:
                    report_errors(self, [str(error)])
        return {"CANCELLED"}

    def _add(self: Any, models: list[Model], context: Any) -> None:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        collection = active_collection(context)
        if not (onto := target_of(self, context)):
            lay_out(models)
        objects = self._add_live([each for each in models if isinstance(each, FileModel)], collection, onto)
        with progress_indicator(_SHARE_OF_FILLING, 1) as show:
            objects += add_files(
                [each for each in models if not isinstance(each, FileModel)], collection, show
            )
        show_results(context, objects, objects[0])
        if onto and self.hide_target and options_of(self).merges:
            hide_objects([onto])

    def _add_live(self: Any, models: list[FileModel], collection: Any, onto: Any) -> list[Any]:
        """Returns the objects of new live imports. Where they merge, each is the target of the next."""
        values, objects = self._values(), list[Any]()
        for model in models:
            if objects and options_of(self).merges:
                hide_objects([onto := objects.pop()])
                values["hide_target"] = True
            objects += add(model, values, collection, onto)
        return objects

    def _values(self: Any) -> dict[str, Any]:
        return {name: getattr(self, name) for name in type(self).__annotations__ if name != "files"}

    def _filled(self: Any, context: Any) -> list[Model]:
        """Returns the models of the files that can be filled, and reports on all the files."""
        paths = self._paths()
        try:
            on_target = self._files_on_target(context, paths)
            kind = LiveImporter if self.live else Importer
            importer = kind(options_of(self), self._settings(), host_of(context.scene))
        except ValueError as error:
            report_errors(self, [str(error)])
            return []
        models, errors, notes, warnings = [], [], [], []
        with progress_indicator(0, _SHARE_OF_FILLING / len(paths)) as show:  # it counts files
            for done, path in enumerate(paths):
                try:
                    step = step_of(show, done, done + 1)
                    if on_target:
                        model = on_target.fill(importer, path, self.format, done, step)
                    else:
                        model = importer.fill(path, self.format, step)
                except OutlineError as error:
                    errors.append(str(error))
                    continue
                models.append(model)
                notes += [f'"{path.name}": {note}' for note in model.notes]
                warnings += [f'"{path.name}": {warning}' for warning in model.warnings]
        if models:
            fills = [fill for model in models for fill in model.fills]
            report_result(self, "Imported", fills, warnings + errors, notes)
        else:
            report_errors(self, errors)
        return models

    def _files_on_target(self: Any, context: Any, paths: list[Path]) -> FilesOnTarget | None:
        """Returns what puts the files on their target, if any. An unset size or wrap is chosen for it."""
        if not (onto := target_of(self, context)):
            return None
        is_set = self.properties.is_property_set
        if self.format.name == "geojson" and not is_set("wrap"):
            self.wrap = "PROJECT"
        try:
            on_target = FilesOnTarget(self, context, onto, options_of(self), len(paths))
        except OutlineError as error:
            error.name = paths[0].name
            raise
        if not is_set("size") and not self.keep_size and self.input_unit == "AUTO":
            self.size = on_target.size
        return on_target

    def _hand_over(self: Any, models: list[Model], window: Any) -> None:
        """Has a second run add the objects, since Blender gives no redo panel to what its browser runs.

        That run's reports would not be shown, which is why this one fills the files.
        """
        values = self._values()
        if not self.properties.is_property_set("size", ghost=False):
            del values["size"]  # a target may be chosen in the panel yet
        files = [{"name": file.name} for file in self.files]
        operator = attrgetter(operator_id(self.format))(bpy.ops)

        def run() -> None:
            views = [area for area in window.screen.areas if area.type == "VIEW_3D"]
            place = {"area": views[0], "region": views[0].regions[-1]} if views else {}
            _handed_over.append(models)
            try:
                with bpy.context.temp_override(window=window, **place):
                    operator("EXEC_DEFAULT", True, files=files, **values)
            finally:
                _handed_over.clear()

        bpy.app.timers.register(run)

    def _settings(self: Any) -> Any:
        """Returns the checked import settings. A size overrules the true size, and a unit asks for it."""
        is_set = self.properties.is_property_set
        if not is_set("keep_size") and (is_set("size") or self.input_unit != "AUTO"):
            self.keep_size = not is_set("size")
        return vars(self.format.settings({spec.name: getattr(self, spec.name) for spec in self.format.specs}))

    def _paths(self: Any) -> list[Path]:
        """Returns the chosen files. Several come as a folder and names, and one may come as a path."""
        names = [Path(self.directory, file.name) for file in self.files if file.name] or [self.filepath]
        return [Path(bpy.path.abspath(str(name))) for name in names]


def _forget_last_file(settings: Any, format: Format) -> None:
    """Clears the remembered settings that were true only of the last file, such as its layers."""
    for spec in format.specs:
        is_of_one_file = spec.kind is Kind.NAMES or spec.name in ("input_unit", "map_origin")
        if is_of_one_file and not settings.is_property_set(spec.name):
            settings.property_unset(spec.name)


def operator_id(format: Format) -> str:
    return f"import_scene.earclip_{format.name}"


def _operator(format: Format) -> type:
    patterns = ";".join(f"*{extension}" for extension in format.extensions)
    properties = {
        "filepath": _props.StringProperty(subtype="FILE_PATH", options=_UNSAVED),
        "directory": _props.StringProperty(subtype="DIR_PATH", options=_UNSAVED),
        "files": _props.CollectionProperty(type=bpy.types.OperatorFileListElement, options=_UNSAVED),
        "filter_glob": _props.StringProperty(default=patterns, options=_UNSAVED),
        **{spec.name: spec_property(spec) for spec in format.specs},
        **option_properties(),
        **TARGET_PROPERTIES,
        "onto_active": spec_property(ONTO_ACTIVE, options={"SKIP_SAVE"}),
        "side": spec_property(SIDE),
        "live": _props.BoolProperty(
            name="Live",
            description="Keep the drawing in the .blend file, so that every option stays editable",
            options={"SKIP_SAVE"},
        ),
    }
    members = {
        "bl_idname": operator_id(format),
        "bl_label": f"Import {format.label} (Earclip)",  # the menu for a dropped file shows this
        "bl_description": f"Import {format.label} files as filled meshes",
        "format": format,
        "__annotations__": properties,
    }
    return type(f"IMPORT_SCENE_OT_earclip_{format.name}", (_Import, bpy.types.Operator), members)


def _file_handler(format: Format) -> type:
    members = {
        "bl_label": f"{format.label} as Mesh (Earclip)",
        "bl_import_operator": operator_id(format),
        "bl_file_extensions": ";".join(format.extensions),
        "poll_drop": classmethod(lambda _, context: bool(poll_file_object_drop(context))),
    }
    return type(f"IO_FH_earclip_{format.name}", (bpy.types.FileHandler,), members)


_CLASSES = [make(format) for format in FORMATS for make in (_operator, _file_handler)]

register, unregister = bpy.utils.register_classes_factory(_CLASSES)  # type: ignore[misc]

"""Open a builder script, a model file, a scenario or a sprite pack in a window, and show each save at once.

With no SCRIPT, it opens the last one, or else a sample.
With no --set or --preset, a script has the values that it was left with.
"""

import argparse
from collections.abc import Mapping
from pathlib import Path

from builder_api.core.parameters import Value
from builder_api.formats import PACK_SUFFIX
from builder_api.library import AppearanceError
from builder_api.library.presets import read_preset, without
from preview.cli.script_options import add_script_options, check_paths
from preview.model.bundled import FIRST_SAMPLE, samples
from preview.model.document import Document
from preview.model.preset_shelf import as_overrides
from preview.model.scenario import SUFFIX
from preview.model.settings import Settings

_READING_PATIENCE = 5.0  # seconds; a script that hangs must not keep the window shut


def configure(parser: argparse.ArgumentParser) -> None:
    add_script_options(parser, optional=True)


def run(options: argparse.Namespace) -> int:
    settings, script, media = Settings.load(), options.script, options.media
    if pack := script if script and script.suffix.lower() == PACK_SUFFIX else None:
        check_paths(pack, None)
    if script is None or pack:
        last = next((old for old in settings.recent if Path(old.script).is_file()), None)
        script = Path(last.script) if last else samples() / FIRST_SAMPLE
        media = media or (Path(last.media) if last and last.media else None)
    check_paths(script, options.media)
    # Before Qt is imported, so that the script builds on another core meanwhile.
    if script.suffix.lower() == SUFFIX:
        from preview.model.scenario_jobs import open_scenario

        document = open_scenario(script, media, dict(options.set))
    else:
        document = settings.reopen(script, media, dict(options.set) if options.set or options.preset else None)
    document.pack = pack
    try:
        if options.preset is not None:
            _start_from_preset(document, options.preset, dict(options.set))
        if options.set:
            document.wait_until_read(_READING_PATIENCE)
            if causes := [it.cause for it in document.complaints if it.name in dict(options.set)]:
                raise AppearanceError(" ".join(causes), document.name)
        from preview.ui.start import run_window

        return run_window(document, settings)
    finally:
        document.close()


def _start_from_preset(document: Document, name: str, settings: Mapping[str, Value]) -> None:
    recording = document.recording
    recording.preset, stored = read_preset(document.path, name)
    document.wait_until_read(_READING_PATIENCE)
    values = as_overrides(without(stored, settings, document.parameters), document.parameters)
    recording.replace({**values, **settings}, recording.changes, document.transport.now)

"""Open a builder script in a window, and show each save at once.

With no SCRIPT, it opens the last one as it was left, or else a sample.
"""

import argparse
import signal
from pathlib import Path

from builder_api.library import AppearanceError
from preview.cli.main import COMMANDS
from preview.cli.script_options import add_script_options, check_paths
from preview.model.bundled import FIRST_SAMPLE, samples
from preview.model.document import Document
from preview.model.settings import Opening, Settings

_READING_PATIENCE = 5.0  # seconds; a script that hangs must not keep the window shut


def configure(parser: argparse.ArgumentParser) -> None:
    add_script_options(parser, optional=True)


def run(options: argparse.Namespace) -> int:
    if options.script:
        check_paths(options.script, options.media, COMMANDS)
        # Before Qt is imported, so that the script builds on another core meanwhile.
        document = Document(options.script, options.media, dict(options.set))
        settings = Settings.load()
    else:
        settings = Settings.load()
        last = next((old for old in settings.recent if Path(old.script).is_file()), None)
        last = last or Opening(str(samples() / FIRST_SAMPLE))
        check_paths(Path(last.script), options.media)
        media = options.media or (Path(last.media) if last.media else None)
        document = Document(Path(last.script), media, last.overrides | dict(options.set))
    try:
        if options.set:
            document.wait_until_read(_READING_PATIENCE)
            if causes := [complaint.cause for complaint in document.complaints if complaint.name in dict(options.set)]:
                raise AppearanceError(" ".join(causes), document.name)
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python would not see it while Qt waits
        from preview.ui.start import run_window

        return run_window(document, settings)
    finally:
        document.close()

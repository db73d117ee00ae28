"""`vimp-host replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from vimp_host.errors import UserError

if TYPE_CHECKING:
    from vimp_host.sim.records import Recording
    from vimp_host.sim.replay import Replay


def replay(
    file: Annotated[Path, Argument(help="A recording or a crash report.")],
    game: Annotated[str | None, Option(help="The game's name or path, if it has moved.")] = None,
    watch: Annotated[bool, Option("--watch", help="Play it in the browser.")] = False,
    port: Annotated[int, Option(min=0, max=65535, help="For --watch; 0 picks a free one.")] = 0,
    pytest: Annotated[bool, Option("--pytest", help="Write a test that plays it.")] = False,
    output: Annotated[Path, Option(metavar="DIR", help="Where --pytest writes.")] = Path(),
) -> None:
    """Run a recorded match again, watch it, or turn its crash into a test."""
    from vimp_host.sim.records import Recording
    from vimp_host.sim.regression import write_test
    from vimp_host.sim.replay import Replay, setup_for, source_of

    recording = Recording(file)
    if pytest or not watch:
        setup = setup_for(recording, game)
        if setup.plugin.version != recording.game["version"]:
            versions = f"version {recording.game['version']} of the game, and this is {setup.plugin.version}"
            typer.echo(f"Warning: it was recorded with {versions}.", err=True)
        if not pytest:
            return _check(Replay(recording, setup))
        typer.echo(f"Wrote {write_test(recording, game or source_of(recording), output)}")
    if watch:
        _watch(recording, game, port)
    return None


def _watch(recording: "Recording", game: str | None, port: int) -> None:
    from vimp_host.server.http.replay import serve_replay
    from vimp_host.sim.watching import open_film

    film = open_film(recording, game)
    if not film.files.assets:
        typer.echo(
            "Warning: the game was not found. For its images, sounds and client.js, give --game.", err=True
        )
    serve_replay(film, port, lambda url: typer.echo(f"Watch it at {url}  (Ctrl-C stops)"))


def _check(run: "Replay") -> None:
    import traceback

    from vimp_host.sim.replay import BadRecording, Diverged

    try:
        run.start()
        run.run_to()
    except BadRecording:
        raise
    except Diverged as error:
        if run.recording.scenery:
            error.args = (f"{error} --watch still shows the match as it was played.",)
        raise
    except Exception as error:
        traceback.print_exception(error)
        crash = run.recorded_crash()
        same = crash and (crash.tick, crash.type) == (run.tick, type(error).__name__)
        verdict = "as in the recorded match" if same else "unlike in the recorded match"
        typer.echo(f"{type(error).__name__} at tick {run.tick}, {verdict}.")
        raise typer.Exit(1) from None

    if run.crash and run.incomplete:
        typer.echo(run.crash.traceback, err=True)
        raise UserError(
            f"The round outgrew the journal, so it replays only to tick {run.tick}. "
            f"The recorded exception, above, came at tick {run.crash.tick}."
        )
    if run.recording.cut:
        typer.echo("The file is cut short or damaged; it was read up to that point.")
    if run.crash:
        typer.echo(f"The recorded {run.crash.type} at tick {run.crash.tick} no longer happens.")
    typer.echo(f"Replayed to tick {run.tick}: all {run.hashes} recorded states agree.")

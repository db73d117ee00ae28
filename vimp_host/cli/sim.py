"""`vimp-host sim`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer
from typer import Argument, Option

from vimp_host.cli.serve import Assignments, Bots, ConfigFile, Map
from vimp_host.errors import UserError
from vimp_host.shell import quote

if TYPE_CHECKING:
    from vimp_host.game.setup import Setup
    from vimp_host.sim.recorder import Recorder
    from vimp_host.sim.simulation import Simulation, SimulationReport

_CHAOS_PLAYERS = 4


def sim(
    game: Annotated[str, Argument(help="A game's name, file or folder.")],
    scenario: Annotated[Path | None, Option(metavar="FILE", help="Play this timeline.")] = None,
    bots: Bots = None,
    players: Annotated[
        int | None,
        Option(
            min=0, max=255, metavar="N", help="Simulated clients: 1, or 0 with --bots, or 4 with --chaos."
        ),
    ] = None,
    minutes: Annotated[float | None, Option(metavar="M", help="1, or the scenario's length.")] = None,
    seed: Annotated[
        int | None, Option(min=0, metavar="S", help="1, or the scenario's; random with --chaos.")
    ] = None,
    chaos: Annotated[bool, Option("--chaos", help="Add delays, stalls, drops, rejoins and junk.")] = False,
    twice: Annotated[bool, Option("--twice", help="Run again, and demand the same hash.")] = False,
    map_name: Map = None,
    config: ConfigFile = None,
    assignments: Assignments = None,
    record: Annotated[Path | None, Option(metavar="DIR", help="Save the match for `replay`.")] = None,
    dump: Annotated[Path | None, Option(metavar="FILE", help="Save a scenario's dumpTicks as JSON.")] = None,
) -> None:
    """Play a match on a virtual clock, check its invariants and print its hash."""
    import secrets
    from functools import partial

    from vimp_host.game.findings import Severity
    from vimp_host.settings.layers import Layer, file_layer, set_layer
    from vimp_host.sim.journal import Journal
    from vimp_host.sim.opening import setup_of, without_delay
    from vimp_host.sim.scenario import check_names, load_scenario, save_dumps
    from vimp_host.sim.simulation import Simulation, SimulationPlan, check_determinism

    if scenario and (chaos or players is not None):
        raise UserError("A scenario brings its own players, so it takes neither --chaos nor --players.")
    if dump and not scenario:
        raise UserError("--dump saves a scenario's dumpTicks, so it needs --scenario.")
    script = load_scenario(scenario) if scenario else None
    layers = [Layer(f"{scenario} (config)", script.config or {})] if script else []
    layers += [*([file_layer(config)] if config else []), set_layer(assignments or ())]
    setup = setup_of(
        game, *layers, map=map_name or (script.map if script else None), bots=bots, reviewed=True
    )
    if script and script.room:
        setup = setup.for_room(script.room)
    for finding in setup.findings:
        if finding.severity == Severity.WARNING:
            _warn(str(finding))
        else:
            typer.secho(f"error {finding}", fg="red")

    if seed is None:
        seed = script.seed if script else secrets.randbits(32) if chaos else 1
    if players is None:
        players = min(_CHAOS_PLAYERS, setup.config.max_players) if chaos else int(not bots)
    setup = without_delay(setup, people=players > 0 and not script)
    length = script.ticks * setup.config.timers.time_step / 1000 if script else 60
    plan = SimulationPlan(length if minutes is None else minutes * 60, seed, players, chaos, script)

    failure = None
    with _recording(record) as recorder:
        journal = partial(Journal, setup, recorder=recorder, name=f"seed{seed}", source=game)
        simulation = Simulation(setup, plan, journal if record else None, _warn)
        try:
            if script and scenario:
                check_names(script, scenario, setup)
            report = _run_with_progress(simulation, plan.seconds)
            if twice:
                check_determinism(setup, plan, report)
        except Exception as error:
            failure = error
    if failure is not None:
        _fail(failure, setup, simulation.report.ticks, seed)
    if dump:
        save_dumps(report.dumps, dump)
    if bots and report.bots < bots and not chaos:
        _warn(f"Only {report.bots} of {bots} bots stayed. A client takes a bot's place on a full team.")
    skipped = report.skipped | ({} if twice else {"determinism": "--twice checks it"})
    _print(f"{setup.plugin.id}, seed {seed}: {plan.seconds:g} s", report, skipped)


@contextmanager
def _recording(folder: Path | None) -> Iterator["Recorder"]:
    """Names the files once they are written."""
    from vimp_host.sim.recorder import Recorder

    files: list[Path] = []
    recorder = Recorder(folder, folder or Path(), on_file=files.append)
    try:
        yield recorder
    finally:
        recorder.close()
        for path in filter(Path.exists, files):
            typer.echo(f"Saved {quote(path)}")


def _fail(error: Exception, setup: "Setup", tick: int, seed: int) -> NoReturn:
    import traceback

    from vimp_host.client import ClientError
    from vimp_host.game.plugin import folder_of
    from vimp_host.game.review.advice import add_advice
    from vimp_host.server.dev.explain import explain
    from vimp_host.server.dev.sources import is_authors
    from vimp_host.settings.files import ConfigError
    from vimp_host.sim.checks.invariants import Breach
    from vimp_host.wire.table import PackError

    folder = folder_of(setup.plugin)
    mistake = error.__cause__ if isinstance(error.__cause__, PackError) else error
    if not isinstance(mistake, Breach | ClientError | ConfigError):
        add_advice(mistake)
        files = (frame.filename for frame in traceback.extract_tb(mistake.__traceback__))
        is_in_game = any(file.startswith(str(folder)) and is_authors(file, folder) for file in files)
        if not (is_in_game or isinstance(mistake, UserError)):
            traceback.print_exception(mistake)  # It may be the host's own fault.
        typer.echo(explain(mistake, folder, setup.findings), err=True)
    cause = error if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
    typer.echo(f"FAILED at tick {tick}: {cause}")
    typer.echo(f"Repeat it with --seed {seed}")
    raise typer.Exit(1)


def _warn(text: str) -> None:
    typer.secho(f"warning {text}", fg="yellow")


def _run_with_progress(simulation: "Simulation", seconds: float) -> "SimulationReport":
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Simulating", total=seconds)
        return simulation.run(lambda done: bar.update(task, completed=done))


def _print(title: str, report: "SimulationReport", skipped: dict[str, str]) -> None:
    from vimp_host.sim.checks.invariants import NAMES

    typer.echo(
        f"{title}, {report.ticks} ticks, {report.frames} frames decoded, rounds started: {report.rounds}"
    )
    for label, table in (("Wins", report.wins), ("Teams", report.team_scores), ("Scores", report.scores)):
        if table:
            typer.echo(f"{label}: {', '.join(f'{name} {value}' for name, value in table.items())}")
    for name in NAMES:
        typer.echo(f"  skip  {name}: {skipped[name]}" if name in skipped else f"  pass  {name}")
    typer.echo(report.hash)

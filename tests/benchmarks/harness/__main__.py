"""The command line of tests/benchmarks/run."""

import argparse
import shlex
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from harness import printing, results
from harness.contest import Contest
from harness.data import Data
from harness.jobs import MAIN, ON_REQUEST, Job, all_jobs
from harness.routes import CommandLine, Images, Route
from harness.steps import ROOT, SubakCall

PEERS = ("duckdb", "duckdb-sorted", "polars", "writer", *ON_REQUEST)


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("tests/benchmarks/run", description="Times Subak beside its peers.")
    add = parser.add_argument
    add("jobs", nargs="*", metavar="JOB", help=f"a job, the part before a slash, or `all`; default: {' '.join(MAIN)}")
    add("--list", action="store_true", help="list the jobs")
    add("--scale", type=float, default=1.0, metavar="X", help="multiplies rows and entities, not days")
    add("--repeats", type=int, default=3, metavar="N", help="runs of each contender; default 3")
    add("--peers", nargs="*", choices=PEERS, metavar="PEER", help=f"of {', '.join(PEERS)}; default: the first four")
    add("--only-peers", action="store_true", help="keep Subak's earlier timings")
    add("--peer-limit", type=float, default=600, metavar="SECONDS", help="stop a peer after this; default 600")
    add("--through", choices=("cli", "image", "airflow"), default="cli", help="how Subak is started")
    add("--subak", default=shlex.quote(str(ROOT / "subak")), metavar="COMMAND", help="default: this checkout's")
    add("--images", default="subak", metavar="PREFIX", help="of the images that docker/build made")
    add("--fresh", action="store_true", help="remake Subak's prepared lakes, as a new build may need")
    add("--work", type=Path, default=ROOT / ".benchmarks", metavar="FOLDER", help="keeps data, lakes and results.json")
    add("--report", action="store_true", help="run nothing, and print the saved results of --scale as Markdown")
    add("--chart", type=Path, metavar="FILE", help="with --report, also draw the main jobs as SVG")
    return parser


def matches(name: str, chosen: str) -> bool:
    return chosen == "all" or f"{name}/".startswith(f"{chosen}/")


def report(options: argparse.Namespace, jobs: Sequence[Job]) -> None:
    saved = {it.job: it for it in results.read(options.work / "results.json") if it.scale == options.scale}
    chosen = [saved[job.name] for job in jobs if job.name in saved]
    if not chosen:
        sys.exit(f"{options.work} has no results of those jobs at scale {options.scale:g}")
    print(printing.markdown(chosen))
    if options.chart:
        options.chart.write_text(printing.chart([result for result in chosen if result.job in MAIN]))


def route_of(options: argparse.Namespace, command: CommandLine, stack: ExitStack) -> Route:
    images = Images(options.images, options.data)
    if options.through == "airflow":
        # Only the environment of the DAG tests can import this.
        from harness.scheduler import Scheduler

        return stack.enter_context(Scheduler(images))
    return images if options.through == "image" else command


def run(options: argparse.Namespace, jobs: Sequence[Job]) -> bool:
    program, *arguments = shlex.split(options.subak)
    command = CommandLine((str(Path(program).absolute()) if "/" in program else program, *arguments))
    wanted = set(PEERS) - set(ON_REQUEST) if options.peers is None else set(options.peers)
    if not options.only_peers:
        wanted |= {"subak", "subak-small"}
    outcomes = []
    with ExitStack() as stack:
        route = route_of(options, command, stack)
        contest = Contest(options.work, options.scale, command, route, options.through, options.peer_limit)
        if options.fresh:
            contest.states.forget("subak")
        for job in jobs:
            call = job.steps["subak"].call
            takes = isinstance(call, SubakCall) and route.takes(call)
            print(f"{job.name}: {job.title if takes else 'left out, since no DAG runs it'}", file=sys.stderr)
            if takes:
                outcomes.append(contest.run(job, [who for who in job.steps if who in wanted], options.repeats))
    print(printing.markdown([result for result, _ in outcomes]))
    return all(sound for _, sound in outcomes)


def main() -> None:
    options = parser().parse_args()
    if options.scale <= 0 or options.repeats < 1:
        parser().error("--scale and --repeats must be above 0")
    options.work = options.work.resolve()
    options.data = options.work / "data" / f"scale-{options.scale:g}"
    every = all_jobs(Data(options.data), options.scale)
    names = options.jobs or (["all"] if options.list or options.report else MAIN)
    if unknown := [name for name in names if not any(matches(job.name, name) for job in every)]:
        parser().error(f"no job is called {unknown[0]}; see --list")
    jobs = [job for job in every if any(matches(job.name, name) for name in names)]
    if options.list:
        print("\n".join(f"{job.name:32}{job.title}" for job in jobs))
    elif options.report:
        report(options, jobs)
    elif not run(options, jobs):
        sys.exit("A contender failed, or its values differ; see above.")


if __name__ == "__main__":
    main()

"""The command line of `bench/run`."""

import argparse
import shlex
import sys
from collections.abc import Callable, Collection
from pathlib import Path

from . import (
    chart,
    compare,
    demo,
    export_speed,
    gcc,
    headline,
    layout_speed,
    next_release,
    profile_quality,
    report,
    sample_profiles,
)
from .relayout import Layout
from .shell import BenchError, note
from .store import WORK
from .timing import MINIMUM_ROUNDS
from .variants import DEFAULT_VARIANTS, VARIANTS, Settings
from .workloads import (
    CLANG_WORKLOADS,
    DEFAULT_LAYOUT_WORKLOADS,
    LAYOUT_WORKLOADS,
    TUNING_WORKLOADS,
    WORKLOADS,
)

DESCRIPTION = "updraft's benchmark. It installs the Debian packages that it lacks."
ENVIRONMENT = """\
environment:
  UPDRAFT             the binary to test (default: a release build of this repository)
  UPDRAFT_BENCH_DIR   the work folder, where every step is cached (default: target/bench).
                      As root, choose one that the user nobody can reach: PostgreSQL runs as it.
  UPDRAFT_BENCH_JOBS  compilers to run at once (default: one per core)
"""


def main() -> int:
    words = sys.argv[1:]
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "headline")
    arguments = _parser().parse_args(words)
    try:
        sys.stdout.write(arguments.action(arguments))
    except (BenchError, OSError) as error:
        note(f"error: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _headline(arguments: argparse.Namespace) -> str:
    workloads = [WORKLOADS[name]() for name in arguments.workloads]
    return headline.markdown(workloads, arguments.clocks, arguments.rounds)


def _next_release(arguments: argparse.Namespace) -> str:
    workloads = [WORKLOADS[name]() for name in arguments.workloads]
    return next_release.markdown(workloads, arguments.record_options, arguments.rounds)


def _gcc(arguments: argparse.Namespace) -> str:
    workloads = [WORKLOADS[name]() for name in arguments.workloads]
    return gcc.markdown(workloads, arguments.gcc, arguments.production, arguments.rounds)


def _compare(arguments: argparse.Namespace) -> str:
    custom = _custom_layout(arguments)
    variants = arguments.variants or (["custom"] if custom else DEFAULT_VARIANTS)
    settings = Settings(
        arguments.overhead,
        arguments.record_afresh,
        arguments.bolt_flags,
        arguments.layout_options,
        custom,
    )
    measures = arguments.measures
    results = {
        name: compare.measure(WORKLOADS[name](), variants, measures, settings, arguments.rounds)
        for name in arguments.workloads
    }
    table = report.markdown(results)
    arguments.output.mkdir(parents=True, exist_ok=True)
    for kind, text in (
        ("md", table),
        ("json", report.as_json(results)),
        ("svg", chart.svg(results)),
    ):
        (arguments.output / f"results.{kind}").write_text(text)
    note(f"wrote results.md, results.json and results.svg in {arguments.output}")
    return table


def _custom_layout(arguments: argparse.Namespace) -> Layout | None:
    profiles = (arguments.cc_profile, arguments.ld_profile)
    flags = (arguments.llvm_options, arguments.compile_flags, arguments.link_flags)
    if not any((*profiles, *flags)):
        return None
    if not all(profiles) or len(arguments.workloads) != 1:
        raise BenchError("the variant `custom` needs --cc-profile, --ld-profile and one workload")
    return Layout(*profiles, *map(tuple, flags))


def _profile_quality(arguments: argparse.Namespace) -> str:
    pairs = {cheaper: profile_quality.PAIRS[cheaper] for cheaper in arguments.variants}
    settings = Settings(arguments.overhead, arguments.record_afresh)
    shares = {
        name: profile_quality.measure(WORKLOADS[name](), pairs, settings, arguments.takes)
        for name in arguments.workloads
    }
    return profile_quality.markdown(shares)


def _layout_speed(arguments: argparse.Namespace) -> str:
    workload = WORKLOADS["sqlite"]()
    return layout_speed.markdown(workload, arguments.rounds, record_afresh=arguments.record_afresh)


def _export_speed(arguments: argparse.Namespace) -> str:
    workloads = [WORKLOADS[name]() for name in arguments.workloads]
    return export_speed.markdown(workloads, arguments.runs)


def _sample_profiles(arguments: argparse.Namespace) -> str:
    workloads = [WORKLOADS[name]() for name in arguments.workloads]
    return sample_profiles.markdown(workloads, arguments.variants, arguments.rounds)


def _demo(arguments: argparse.Namespace) -> str:
    return demo.summary(count=arguments.count)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description=DESCRIPTION,
        epilog=ENVIRONMENT,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, action: Callable[[argparse.Namespace], str], text: str
    ) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=text, description=text)
        subparser.set_defaults(action=action)
        return subparser

    sub = command("headline", _headline, "time --effort full against the experts (the default)")
    _add_names(sub, "--workloads", WORKLOADS, TUNING_WORKLOADS, "all but those held out")
    _add_names(sub, "--clocks", headline.CLOCKS, list(headline.CLOCKS), "both")
    _add_rounds(sub, 21)

    sub = command("next-release", _next_release, "time --effort full from a -p recording alone")
    _add_names(sub, "--workloads", [*CLANG_WORKLOADS, "redis"], ["sqlite", "redis"], "sqlite,redis")
    _add_words(sub, "--record-options", "more options for updraft record")
    _add_rounds(sub, 21)

    sub = command("gcc", _gcc, "time --effort full with gcc against -flto -fprofile-use by hand")
    in_c = ["sqlite", "postgres"]
    _add_names(sub, "--workloads", in_c, in_c, "both")
    _add_names(sub, "--gcc", gcc.RELEASES, gcc.RELEASES, "both")
    _add_names(sub, "--production", [*in_c, "none"], ["sqlite"], "sqlite")
    _add_rounds(sub, 21)

    _add_compare_options(command("compare", _compare, "measure layouts alone, side by side"))

    sub = command("demo", _demo, "optimize SQLite, and print its time before and after")
    sub.add_argument("--count", action="store_true", help="also count misses and taken branches")

    sub = command("layout-speed", _layout_speed, "time updraft layout against perf2bolt")
    _add_rounds(sub, 7)
    _add_record_afresh(sub)

    sub = command(
        "profile-quality", _profile_quality, "compare look-ahead, timer and exact profiles"
    )
    _add_workload_options(sub)
    _add_names(sub, "--variants", profile_quality.PAIRS, list(profile_quality.PAIRS), "all")
    text = "recordings of each kind (default: 3)"
    sub.add_argument("--takes", type=int, choices=range(1, 100), default=3, metavar="N", help=text)

    sub = command("export-speed", _export_speed, "compare updraft export with llvm-profgen")
    _add_names(sub, "--workloads", CLANG_WORKLOADS, ["sqlite", "glslang"], "sqlite and glslang")
    text = f"timed runs of each tool (default: {MINIMUM_ROUNDS}, the fewest that give an interval)"
    sub.add_argument(
        "--runs", type=int, choices=range(1, 100), default=MINIMUM_ROUNDS, metavar="N", help=text
    )

    sub = command("sample-profiles", _sample_profiles, "time sample profiles and instrumented PGO")
    _add_names(sub, "--workloads", CLANG_WORKLOADS, CLANG_WORKLOADS, "all")
    usual = sample_profiles.DEFAULT_VARIANTS
    _add_names(sub, "--variants", sample_profiles.VARIANTS, usual, ", ".join(usual))
    _add_rounds(sub, 11)
    return parser


def _add_compare_options(parser: argparse.ArgumentParser) -> None:
    _add_workload_options(parser)
    _add_names(parser, "--variants", VARIANTS, None, "all but custom")
    _add_names(parser, "--measures", [*compare.MEASURES, "none"], compare.MEASURES, "all")
    _add_rounds(parser, 21)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=WORK / "results",
        metavar="FOLDER",
        help="where the results go",
    )
    _add_words(parser, "--bolt-flags", "more flags for llvm-bolt")
    _add_words(parser, "--layout-options", "more options for updraft layout")
    parser.add_argument("--cc-profile", type=_file, metavar="FILE", help="custom: the block order")
    parser.add_argument("--ld-profile", type=_file, metavar="FILE", help="custom: the symbol order")
    _add_words(parser, "--llvm-options", "custom: options for LLVM's code generator")
    _add_words(
        parser, "--compile-flags", "custom: flags for clang's code generation, or llc for Rust"
    )
    _add_words(parser, "--link-flags", "custom: flags for the link command")
    parser.epilog = "Write flags with an equals sign: --bolt-flags='-icf=1 -peepholes=all'."


def _add_workload_options(parser: argparse.ArgumentParser) -> None:
    usual = DEFAULT_LAYOUT_WORKLOADS
    _add_names(parser, "--workloads", LAYOUT_WORKLOADS, usual, "all but the held-out quickjs")
    parser.add_argument(
        "--overhead",
        metavar="PERCENT",
        default="75",
        help="passed to updraft record (default: 75, as in updraft optimize)",
    )
    _add_record_afresh(parser)


def _add_record_afresh(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--record-afresh", action="store_true", help="replace cached recordings")


def _add_names(
    parser: argparse.ArgumentParser,
    flag: str,
    known: Collection[str],
    default: object,
    default_text: str,
) -> None:
    def names(text: str) -> list[str]:
        if unknown := [name for name in text.split(",") if name not in known]:
            raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(known)}")
        return text.split(",")

    text = f"some of {', '.join(known)} (default: {default_text})"
    parser.add_argument(flag[1:3], flag, type=names, default=default, metavar="A,B", help=text)


def _add_rounds(parser: argparse.ArgumentParser, default: int) -> None:
    def rounds(text: str) -> int:
        if int(text) < MINIMUM_ROUNDS:
            raise argparse.ArgumentTypeError(f"a 95% interval needs at least {MINIMUM_ROUNDS}")
        return int(text)

    text = f"timed runs of each contender (default: {default})"
    parser.add_argument("--rounds", type=rounds, default=default, metavar="N", help=text)


def _add_words(parser: argparse.ArgumentParser, flag: str, text: str) -> None:
    parser.add_argument(flag, type=shlex.split, default=[], metavar="WORDS", help=text)


def _file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"{text} is not a file")
    return Path(text).resolve()

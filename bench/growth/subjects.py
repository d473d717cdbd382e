"""What grows, and the commands that are measured on it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from . import inputs, native, programs
from .inputs import FUNCTIONS
from .measure import ANY, SAME, Row, Subject

NUMBER = r"([\d,]+)"
OUT, PRINTED = Path("out"), Path("output")
BLOCKS, BRANCHES = f"Hot code +{NUMBER}", f"Read +{NUMBER}"
SAMPLES, METHODS = f"with {NUMBER} samples", f"{NUMBER} (?:methods|functions)"
MATCHING, MERGED = f"{NUMBER} matching, 0 not", f"Merged {NUMBER} files"


def layouts(evidence: str, files: str = "{a}") -> list[Row]:
    command = f"layout --binary {{app}} --cc-profile cc --ld-profile ld {files}"
    return [
        Row("layout", command, evidence),
        Row("layout --preset propeller", f"{command} --preset propeller", evidence),
    ]


def record(evidence: str, source: str = "lookahead") -> Row:
    command = (
        f"record --source {source} -- {{app}} {{seconds}} {{workers}} {{sleepers}} {{children}}"
    )
    return Row(
        "record" if source == "lookahead" else f"record --source {source}", command, evidence
    )


def show(evidence: str, flags: str = "") -> Row:
    return Row("show", f"show {{a}} {flags}", evidence)


def check(evidence: str | Path, flags: str = "") -> Row:
    return Row("check", f"check {{a}} {flags}", evidence)


def diff(evidence: str) -> Row:
    return Row("diff", "diff {a} {b}", evidence, status=1)


def report(flags: str = "") -> Row:
    # The script and the style of a page do not grow.
    return Row("report", f"report -o out {{a}} {flags}", OUT, growth=(3, 14))


def merge(evidence: str | Path, files: str = "{runs}") -> Row:
    return Row("merge", f"merge --strict -o out {files}", evidence)


def compat(tool: str, arguments: str, evidence: str | Path = OUT) -> Row:
    return Row(f"compat {tool}", f"compat {tool} {arguments}", evidence)


JSON = Row("show --format json", "show {a} --format json", PRINTED)
APTOOL_DUMP = compat("aptool dump", "--ap-path {a} --abc-dir {abc} --output out")
CHECK_ALL = Row("check", "check {runs}", PRINTED)
HOT_FUNCTIONS = f"blocks in {NUMBER} functions"
RAN_FOR = r"ran for ([\d.]+) s"
OBSERVED = f"rest on {NUMBER}"
GAINED = f"{NUMBER} methods gained"

BUILDING = [
    Subject(
        "c",
        "A C program of {} files, with 50 functions each",
        2,
        inputs.c_project,
        [
            Row(
                "optimize",
                "optimize --build 'for file in *.c; do $CC -c $file || exit; done; $CC *.o -o app'"
                " --binary app --train './app 0.05 1 0 0' --train-runs 1",
                HOT_FUNCTIONS,
            )
        ],
    ),
    Subject(
        "rust",
        "A crate of {} functions",
        100,
        inputs.rust_project,
        [Row("cargo updraft", "cargo --offline --train-runs 1 -- 3000000", HOT_FUNCTIONS)],
    ),
    Subject(
        "run length",
        "A run of {} ms",
        200,
        inputs.running,
        [record(RAN_FOR), record(RAN_FOR, "timer")],
    ),
    Subject(
        "threads",
        "{} threads that work for 10 ms each",
        10,
        lambda count: inputs.running(10, workers=count),
        [record(RAN_FOR)],
    ),
    Subject(
        "sleeping threads",
        "{} threads that sleep beside one that works for 500 ms",
        100,
        lambda count: inputs.running(500, sleepers=count),
        [replace(record(f"Recorded {NUMBER}"), growth=ANY)],
    ),
    Subject(
        "processes",
        "{} processes in a row, of 20 ms each",
        20,
        lambda count: inputs.running(20, children=count),
        [replace(record(f"in {NUMBER} process"), growth=ANY)],
    ),
]

NATIVE = [
    Subject(
        "branches",
        "{} million branches of one program",
        1,
        lambda millions: inputs.recorded(native.program(FUNCTIONS), 1000 * millions),
        [*layouts(BRANCHES), show(SAMPLES), replace(merge(OUT, "{a}"), growth=SAME)],
    ),
    Subject(
        "functions",
        "{} hot functions, with 500 branches for each",
        500,
        inputs.hot_functions,
        [
            *layouts(BLOCKS),
            compat(
                "create_llvm_prof",
                "--format=propeller --binary={app} --profile={a} --out=out --propeller_symorder=ld",
            ),
            compat(
                "generate_propeller_profiles",
                "--binary={app} --profile={a} --cc_profile=out --ld_profile=ld",
            ),
            Row("doctor", "doctor {app}", HOT_FUNCTIONS),
            show(f"Hottest functions .10 of {NUMBER}"),
            check(f"at {NUMBER} places", "--binary {app}"),
            merge(OUT),
            diff(OBSERVED),
            report("--binary {app}"),
        ],
    ),
    Subject(
        "cloning",
        "{} hot functions, with 500 branches for each",
        100,
        inputs.hot_functions,
        [Row("layout --clone-paths", f"{layouts(BLOCKS)[0].arguments} --clone-paths", BLOCKS)],
    ),
    Subject(
        "timer",
        "{} hot functions, with 25 timer samples for each",
        500,
        lambda count: inputs.recorded(native.program(count), 25 * count, source="timer"),
        layouts(BLOCKS),
    ),
    Subject(
        "merged counts",
        "Merged counts of {} functions",
        500,
        partial(inputs.derived, lambda _, recording: native.merged(recording)),
        [
            show(f"Hottest functions .10 of {NUMBER}"),
            check(f"at {NUMBER} places", "--binary {app}"),
            merge(OUT, "{a} {b}"),
            diff(OBSERVED),
            report(),
        ],
    ),
    Subject(
        "cc profile",
        "A cc profile of {} functions",
        500,
        partial(inputs.derived, native.cc_profile),
        [show(METHODS), check(MATCHING, "--binary {app}"), diff(f"differs in {NUMBER}"), report()],
    ),
    Subject(
        "one function",
        "One function of {} blocks, a chain of decisions",
        900,
        partial(inputs.one_function, programs.c_branches, 3),
        layouts(BLOCKS),
    ),
    Subject(
        "one switch",
        "One function of {} blocks, the cases of a switch",
        900,
        partial(inputs.one_function, programs.c_switch, 3),
        layouts(BLOCKS),
    ),
    Subject(
        "one function, timer",
        "The chain of {} blocks, from timer samples",
        900,
        partial(inputs.one_function, programs.c_branches, 3, source="timer"),
        layouts(BLOCKS)[:1],
    ),
    Subject(
        "one switch, timer",
        "The switch of {} blocks, from timer samples",
        900,
        partial(inputs.one_function, programs.c_switch, 3, source="timer"),
        layouts(BLOCKS)[:1],
    ),
    Subject(
        "recorded processes",
        "{} processes in one recording",
        100,
        inputs.many_processes,
        [show(SAMPLES)],
    ),
    Subject(
        "recordings",
        "{} short recordings of one build",
        50,
        inputs.many_recordings,
        [layouts(f"in {NUMBER} files", "{runs}/*.data")[0], CHECK_ALL, merge(MERGED)],
    ),
    Subject(
        "builds",
        "{} short recordings, each of another build, and their merged counts",
        20,
        inputs.many_builds,
        [
            merge(f"the counts of {NUMBER}"),
            show(f"Binaries .10 of {NUMBER}"),
            replace(layouts(BRANCHES)[1], growth=SAME),
        ],
    ),
]


def many_files(family: str, kind: str) -> list[Subject]:
    return [
        Subject(
            f"{family} files",
            f"{{}} small {kind} profiles of one app",
            1000,
            partial(inputs.runs_of_one_app, family),
            [CHECK_ALL, merge(MERGED)],
        ),
        Subject(
            f"{family} files, new methods",
            f"{{}} small {kind} profiles that each add methods",
            200,
            partial(inputs.runs_with_new_methods, family),
            [merge(METHODS)],
        ),
    ]


def profile_rows(flags: str) -> list[Row]:
    verdict = check(MATCHING, flags) if flags else replace(check(PRINTED), growth=SAME)
    return [show(METHODS, flags), JSON, verdict, merge(METHODS), diff(GAINED), report(flags)]


ARK = [
    Subject(
        "dynamic",
        "Dynamic `.ap` of {} methods, with `--abc`",
        3000,
        partial(inputs.two_runs, "dynamic"),
        [
            *profile_rows("--abc {abc}"),
            compat("profdump -t", "{a} out"),
            compat("profdump -m", "{a}:{b} out.ap", Path("out.ap")),
        ],
    ),
    *many_files("dynamic", "dynamic"),
    Subject(
        "static",
        "Static `.ap` of {} methods, with `--abc`",
        3000,
        partial(inputs.two_runs, "static"),
        [
            *profile_rows("--abc {abc}"),
            APTOOL_DUMP,
            compat("aptool merge", "--ap-path {a} --ap-path {b} --output out"),
        ],
    ),
    Subject(
        "abc files",
        "Static `.ap` over {} `.abc` files",
        100,
        lambda files: inputs.two_runs("static", 20 * files, files),
        [check(PRINTED, "--abc {abc}"), APTOOL_DUMP],
    ),
    *many_files("static", "static"),
    Subject(
        "bytecode",
        "A package of {} methods",
        10_000,
        inputs.bytecode,
        [show(METHODS), check(METHODS)],
    ),
    Subject(
        "bytecode as JSON",
        "A package of {} methods",
        1000,
        inputs.bytecode,
        [JSON],
    ),
]

OTHERS = [
    Subject(
        "maple",
        "A Maple profile of {} functions",
        10_000,
        partial(inputs.two_runs, "maple"),
        profile_rows(""),
    ),
    *many_files("maple", "Maple"),
    Subject(
        "log",
        "A JIT log of {} methods",
        3000,
        lambda methods: inputs.logs(methods, other_lines=0),
        [show(f"{NUMBER} events"), JSON, check(f"{NUMBER} events"), report()],
    ),
    Subject(
        "other lines",
        "{} thousand lines of other programs, among those of 1,000 methods",
        100,
        lambda thousands: inputs.logs(1000, other_lines=thousands),
        [replace(show(f"{NUMBER} events"), growth=SAME)],
    ),
    Subject(
        "logs",
        "{} logs of 300 methods, and 6,000 other lines each",
        10,
        lambda files: inputs.logs(300, other_lines=20, files=files),
        [Row("report", "report -o out {runs}", OUT)],
    ),
]

SECTIONS = {
    "Building and recording": BUILDING,
    "Native profiles": NATIVE,
    "ArkCompiler": ARK,
    "Maple and JIT logs": OTHERS,
}

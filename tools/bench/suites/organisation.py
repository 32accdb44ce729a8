"""The PASS-BDI organisation at scale. It has no peer, so large runs are set beside small ones."""

from harness import HERE, Bench, BenchError, Command, Figure, Row, megabytes

MODEL = HERE.parents[1] / "specs" / "pass_bdi" / "organisation.pi"
GOAL_RATE = 0.015  # For each member: the model's STIMULUS_RATE + TASK_RATE.


def run(bench: Bench, members: int, until: int) -> Command:
    return [bench.nupi, "run", MODEL, "-D", f"N={members}", "--until", str(until)]


def check_goals(log: list[str], members: int, until: int) -> None:
    due = GOAL_RATE * members * until
    if not 0.9 * due < len(log) < 1.1 * due:
        raise BenchError(f"{members} members achieved {len(log)} goals, and should achieve about {due:.0f}")


def speed(bench: Bench) -> list[Figure]:
    """Times are of the whole process, start-up included."""
    figures, step_costs = [], []
    for members, until in ((100, 10_000), (10_000, 500)):
        measured = bench.measure([*run(bench, members, until), "--json"])
        check_goals(measured.json()["output"], members, until)
        step_costs.append(measured.seconds / measured.json()["steps"])
        figures.append(Figure(f"{members:,} agents to t = {until:,}", f"{measured.seconds:.2f} s"))
        figures.append(Figure(f"{members:,} agents, a step", f"{step_costs[-1] * 1e9:.0f} ns"))
    return [*figures, Figure("a step, 10,000 over 100", f"{step_costs[1] / step_costs[0]:.2f}x")]


def memory(bench: Bench) -> list[Figure]:
    """Any leak shows as growth."""
    figures, members = [], 10_000
    for until in (250, 2000):
        measured = bench.measure_once(run(bench, members, until))
        check_goals(measured.stdout.splitlines(), members, until)
        figures.append(Figure(f"{members:,} agents, peak by {until:,}", megabytes(measured.peak_bytes)))
    return figures


ROWS: dict[str, Row] = {"speed": speed, "memory": memory}

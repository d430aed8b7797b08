"""The same results as a table of every layout, in a file of every kind."""

import csv
import html
import json

import xlsxwriter

TRIALS = 20


def _by_trial(results):
    rows = [
        [policy, task, str(trial), str(int(trial < k))]
        for policy, tasks in results.items()
        for task, k in tasks.items()
        for trial in range(TRIALS)
    ]
    return [["policy", "task", "trial", "success"], *rows]


def _long(header, cells):
    def rows(results):
        body = [[p, task, *cells(k)] for p, tasks in results.items() for task, k in tasks.items()]
        return [["policy", "task", *header], *body]

    return rows


def _policy_columns(cell):
    def rows(results):
        tasks = next(iter(results.values()))
        return [
            ["task", *results],
            *([t, *(cell(own[t]) for own in results.values())] for t in tasks),
        ]

    return rows


def _task_columns(cell):
    def rows(results):
        tasks = next(iter(results.values()))
        return [["method", *tasks], *([p, *map(cell, own.values())] for p, own in results.items())]

    return rows


CELLS = {
    "k/n": lambda k: f"{k}/{TRIALS}",
    "percent": lambda k: f"{100 * k // TRIALS}%",
    "fraction": lambda k: f"{k / TRIALS:.2f}",
    "bare percent": lambda k: f"{100 * k / TRIALS:.1f}",
}
LAYOUTS = {
    "a row a trial": _by_trial,
    "counts": _long(["successes", "trials"], lambda k: [str(k), str(TRIALS)]),
    "a column a trial": _long(
        [f"Trial {i}" for i in range(1, TRIALS + 1)], lambda k: ["1"] * k + ["0"] * (TRIALS - k)
    ),
    **{f"rates, {n}": _long(["success rate"], lambda k, c=c: [c(k)]) for n, c in CELLS.items()},
    **{f"a column a policy, {name}": _policy_columns(cell) for name, cell in CELLS.items()},
    **{f"a column a task, {name}": _task_columns(cell) for name, cell in CELLS.items()},
}


def _delimited(separator):
    def write(path, rows):
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=separator).writerows(rows)

    return write


def _markdown(path, rows):
    header, *body = (f"| {' | '.join(row)} |\n" for row in rows)
    path.write_text(
        "".join(["# Synthetic\n\n", header, "|--" * len(rows[0]) + "|\n", *body]), "utf-8"
    )


def _html(path, rows):
    lines = (
        "<tr>" + "".join(f"<td>{html.escape(c)}</td>" for c in row) + "</tr>\n" for row in rows
    )
    path.write_text(f"<table>\n{''.join(lines)}</table>\n", "utf-8")


def _latex(path, rows):
    escapes = str.maketrans({mark: "\\" + mark for mark in "%_#&"})
    lines = (" & ".join(cell.translate(escapes) for cell in row) + " \\\\\n" for row in rows)
    path.write_text(f"\\begin{{tabular}}{{ll}}\n{''.join(lines)}\\end{{tabular}}\n", "utf-8")


def _workbook(path, rows):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)


def _records(path, rows):
    lines = (json.dumps(dict(zip(rows[0], row, strict=True))) + "\n" for row in rows[1:])
    path.write_text("".join(lines), "utf-8")


FILES = {
    "t.csv": _delimited(","),
    "t.tsv": _delimited("\t"),
    "t.md": _markdown,
    "t.html": _html,
    "t.tex": _latex,
    "t.xlsx": _workbook,
    "t.jsonl": _records,
}

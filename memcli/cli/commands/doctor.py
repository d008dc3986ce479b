from __future__ import annotations

from collections import Counter

import click

from memcli.cli.options import json_option, open_memory
from memcli.cli.output import echo, plural, print_json, safe, style

_COLOURS = {"ok": "green", "note": "yellow", "damaged": "red"}
_SHOWN_ALIKE = 10


@click.command("doctor")
@click.option("--fix", is_flag=True, help="Repair what can be repaired.")
@json_option
def command(fix: bool, as_json: bool) -> None:
    """Check the files, quotes, links, git, caches, models and Ollama. Exits 1 if anything is damaged.

    \b
    Examples:
      mem doctor
      mem doctor --fix
    """
    report = open_memory().doctor(fix=fix)
    if as_json:
        print_json(report)
    else:
        for line in report.fixed:
            click.echo(f"{style('fixed  ', fg='green')}  {safe(line)}")
        seen: Counter[tuple[str, str]] = Counter()
        for finding in report.findings:
            seen[finding.area, finding.level] += 1
            if seen[finding.area, finding.level] <= _SHOWN_ALIKE:
                level = style(finding.level.ljust(7), fg=_COLOURS[finding.level])
                click.echo(f"{level}  {finding.area:<6}  {safe(finding.text)}")
        if hidden := sum(max(count - _SHOWN_ALIKE, 0) for count in seen.values()):
            echo(f"… and {hidden:,} more like these; --json lists them all.")
        damaged = sum(finding.level == "damaged" for finding in report.findings)
        echo(f"{plural(damaged, 'problem')} found." if damaged else "Nothing is damaged.")
    if not report.healthy:
        raise SystemExit(1)

"""The wheel carries everything that the product needs outside the checkout."""

import os
import subprocess
import sys
import zipfile

from synthetic import ROOT


def test_demo_and_report_from_a_wheel(tmp_path):
    """Built from the source archive and unpacked elsewhere, it certifies, reports and exports."""
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if ".lake/" in name]
        archive.extractall(tmp_path / "site")

    def run(*arguments):
        command = [sys.executable, "-m", "rungcheck", *arguments]
        settings = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output(command, cwd=tmp_path, env=settings, text=True)

    example = tmp_path / "site/rungcheck_bridge/project/examples/synthetic-trials.csv"
    demo = run("demo")
    assert "Solved at rung 8" in demo and str(example) in demo
    run("certify", example, "-o", "c.json")
    assert "<svg" in run("report", "c.json")
    run("export", "c.json", "-o", "project")
    assert (tmp_path / "project" / "spec" / "lake-manifest.json").is_file()

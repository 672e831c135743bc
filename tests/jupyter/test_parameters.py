"""Runs one notebook with different parameter values, under papermill and under nbconvert."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import nbformat

NAMES = ["Lisbon", "São Tomé's \"port\"; 부산"]


class ParameterTests(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "setup.sql").write_text("CREATE TABLE visits AS SELECT :city AS city, ${days} * 24 AS hours")
        notebook = nbformat.v4.new_notebook()
        notebook.metadata.kernelspec = {"name": "lakescript", "display_name": "Lakescript (SQL)", "language": "sql"}
        widgets = "CREATE WIDGET TEXT city DEFAULT 'nowhere'; CREATE WIDGET TEXT days DEFAULT '0'"
        notebook.cells = [
            nbformat.v4.new_code_cell(widgets, metadata={"tags": ["parameters"]}),
            nbformat.v4.new_code_cell("%run ./setup"),
            nbformat.v4.new_code_cell("SELECT city || ' for ' || hours FROM visits"),
        ]
        nbformat.write(notebook, self.folder / "in.ipynb")

    def last_table(self, *arguments, **environment):
        command = [sys.executable, "-m", *arguments]
        done = subprocess.run(command, cwd=self.folder, env=os.environ | environment, capture_output=True, encoding="utf-8", timeout=300)
        self.assertEqual(done.returncode, 0, done.stderr)
        return nbformat.read(self.folder / "out.ipynb", as_version=4).cells[-1].outputs[0].data["text/plain"]

    def test_papermill(self):
        for days, city in enumerate(NAMES, 1):
            table = self.last_table("papermill", "in.ipynb", "out.ipynb", "-l", "python", "-p", "city", city, "-p", "days", str(days))
            self.assertIn(f"{city} for {days * 24}", table)

    def test_nbconvert(self):
        for days, city in enumerate(NAMES, 1):
            arguments = "nbconvert", "--execute", "--to", "notebook", "--output", "out.ipynb", "in.ipynb"
            table = self.last_table(*arguments, LAKESCRIPT_PARAM=f"city={city},days={days}")
            self.assertIn(f"{city} for {days * 24}", table)

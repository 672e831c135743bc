"""Runs notebooks as a scheduled job would."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import nbformat

EXAMPLES = Path(__file__).resolve().parents[2] / "notebooks"

GUARDED_WITHDRAWAL = [
    "CREATE TABLE accounts (balance INT); INSERT INTO accounts VALUES (70)",
    """BEGIN ATOMIC
         UPDATE accounts SET balance = balance - 100;
         SIGNAL SQLSTATE '45042' SET MESSAGE_TEXT = 'overdrawn';
       END""",
    "SELECT 'balance is ' || balance FROM accounts",
]


def execute(path, *options):
    command = [sys.executable, "-m", "nbconvert", "--execute", "--to", "notebook", "--stdout", *options, path]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)


class NbconvertTests(unittest.TestCase):
    def write_notebook(self, sources):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "test.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
        notebook.metadata.kernelspec = {"name": "lakescript", "display_name": "Lakescript (SQL)"}
        nbformat.write(notebook, path)
        return path

    def executed_cells(self, path, *options):
        done = execute(path, *options)
        self.assertEqual(done.returncode, 0, done.stderr)
        notebook = nbformat.reads(done.stdout, as_version=4)
        nbformat.validate(notebook)
        return notebook.cells

    def test_examples_give_their_saved_tables_and_errors(self):
        def shown(cells):
            outputs = [output for cell in cells for output in cell.get("outputs", [])]
            for output in outputs:
                output.get("data", {}).pop("image/png", None)  # its bytes may differ between processors
            return [output.get("data") or output.traceback for output in outputs if output.output_type != "stream"]

        examples = sorted(EXAMPLES.glob("*.ipynb"))
        self.assertTrue(examples)
        for path in examples:
            with self.subTest(path.name):
                saved = nbformat.read(path, as_version=4).cells
                self.assertEqual(shown(self.executed_cells(path)), shown(saved), "`make notebooks` saves new outputs")

    def test_unhandled_signal_fails_the_run(self):
        done = execute(self.write_notebook(GUARDED_WITHDRAWAL))
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("overdrawn", done.stderr)

    def test_cell_after_a_signal_sees_the_rollback(self):
        _, failed, after = self.executed_cells(self.write_notebook(GUARDED_WITHDRAWAL), "--allow-errors")
        self.assertEqual((failed.outputs[-1].ename, failed.outputs[-1].evalue), ("45042", "overdrawn"))
        self.assertIn("balance is 70", after.outputs[0].data["text/plain"])

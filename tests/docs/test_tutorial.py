import nbformat
from nbclient import NotebookClient

from recprism.bundle import BUNDLE


def test_the_notebook_runs_from_a_frame_to_an_audit(tmp_path):
    notebook = nbformat.read(BUNDLE / "docs/tutorial.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    shown = "\n".join(output.data["text/plain"] for output in outputs if "data" in output)
    assert "users: 1200, dimensions: 8, factors: 6" in shown
    assert "ica lens of 8 dimensions" in shown

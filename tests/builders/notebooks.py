import json


def notebook(*sources, output="", language="python"):
    """The text of an `.ipynb`: a title, then one code cell for each source."""
    outputs = [{"output_type": "display_data", "data": {"image/png": output}, "metadata": {}}]
    cells = [{"cell_type": "markdown", "metadata": {}, "source": ["# Lab"]}] + [
        {"cell_type": "code", "metadata": {}, "outputs": outputs, "source": each.splitlines(True)}
        for each in sources
    ]
    metadata = {"kernelspec": {"language": language}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}, indent=1)

"""Every table that a study has, by topic."""

from recprism.summary.results import Results
from recprism.summary.tables.descriptions import dataset_table, facet_tables, parameter_table
from recprism.summary.tables.lenses import lens_tables
from recprism.summary.tables.reproduction import reproduction_tables
from recprism.summary.tables.scores import (
    effectiveness_tables,
    null_tables,
    representation_tables,
    steering_tables,
)
from recprism.summary.tables.table import Table


def tables_by_topic(results: Results) -> dict[str, list[Table]]:
    return {
        "datasets": [dataset_table(results)],
        "effectiveness": list(effectiveness_tables(results)),
        "representation": list(representation_tables(results)),
        "nulls": list(null_tables(results)),
        "lenses": list(lens_tables(results)),
        "steering": list(steering_tables(results)),
        "parameters": [parameter_table(results)],
        "facets": list(facet_tables(results)),
        "reproduction": list(reproduction_tables(results)),
    }

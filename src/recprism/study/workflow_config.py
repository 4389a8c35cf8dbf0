"""Snakemake's `config`, with its files read by RecPrism's own rules.

Snakemake's reader takes the name `1.10` for the number 1.1, and lets a key be given twice.
"""

from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from recprism.study.config_file import read_config


def as_typed(config: dict[str, Any], files: list[Path]) -> tuple[dict[str, Any], Path]:
    """The config, and the file that names its study. What `--config` changed stays changed."""
    source = files[-1] if files else Path("study")
    typed: dict[str, Any] = reduce(_merged, map(read_config, files), {})
    plain: dict[str, Any] = reduce(_merged, (yaml.safe_load(f.read_bytes()) for f in files), {})
    if not plain.keys() <= config.keys():
        return dict(config), source  # a module, with a config that is not its workflow's
    return _merged(typed, _changes(plain, config)), source


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: _merged(old.get(key), value) for key, value in new.items()}


def _changes(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    changed = (key for key in new if key not in old or old[key] != new[key])
    return {key: _changes(old.get(key), new[key]) for key in changed}

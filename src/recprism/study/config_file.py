"""Reading a study's YAML file, which is refused where YAML would silently drop a part of it."""

from pathlib import Path
from typing import Any

import yaml

from recprism.errors import InputError

_TEXT_SETTINGS = ("name", "drop_tags", "categorical", "member", "path", "interactions", "tags")
_NULL = "tag:yaml.org,2002:null"


def read_config(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), _AsTyped)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: {error.problem}.") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: this is not UTF-8 text.") from None


class _AsTyped(yaml.SafeLoader):
    """Keys and names stay text, where YAML would read 1.10 as 1.1 and `no` as false."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        keys = [key.value for key, _ in node.value]
        for position, (key, value) in enumerate(node.value):
            if key.value == "<<":
                continue
            if key.value in keys[:position]:
                problem = f"the key {key.value!r} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            texts = [key]
            if key.value in _TEXT_SETTINGS:
                texts += value.value if isinstance(value, yaml.SequenceNode) else [value]
            for text in texts:
                if isinstance(text, yaml.ScalarNode) and (text is key or text.tag != _NULL):
                    text.tag = self.DEFAULT_SCALAR_TAG
        return node

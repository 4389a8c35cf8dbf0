"""Fetching a published file, whole or not at all."""

from pathlib import Path

import pooch

from recprism.errors import InputError

RETRIES = 3


def download(target: Path, url: str, checksum: str | None = None, by_hand: bool = False) -> None:
    """Fetch `url` to `target`, unless that exists."""
    if target.exists():
        return
    advice = (
        f"Get {target.name} from {url} and put it at {target.absolute()}, "
        "or give your own copy as the dataset's `path:`."
    )
    if by_hand:
        raise InputError(f"{target.name} is given out only to those who accept its terms. {advice}")
    store = pooch.create(
        target.parent,
        base_url="",
        registry={target.name: checksum},
        urls={target.name: url},
        retry_if_failed=RETRIES,
    )
    try:
        store.fetch(target.name, progressbar=True)
    except (OSError, ValueError) as error:
        raise InputError(f"The download failed ({error}). {advice}") from error

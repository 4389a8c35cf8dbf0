"""What each stage needs of a dataset's settings: its files and its own few values."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from recprism.datasets.settings import DatasetSettings, InteractionFiles
from recprism.datasets.sources import DEMOS, WITH_GENOME, Download, Source, find_source
from recprism.errors import InputError
from recprism.factors.settings import FactorSettings
from recprism.interactions.split_settings import BY_TIME, SplitSettings
from recprism.reading.settings import FileSettings
from recprism.reading.table_file import TableFile, TableInMemory

DOWNLOADS = Path("resources/downloads")
_GENOME_TABLES = ("genome-scores.csv", "genome-tags.csv")


@dataclass
class DatasetPlan:
    """A dataset's files, found or still to be fetched. Refuses those that are missing."""

    settings: DatasetSettings
    generated: Path = Path()
    """The folder in which the demos' files are written."""
    downloads: dict[str, Download] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        own = self.settings
        self.source = source = find_source(own.source) if own.source else None
        if own.interactions:
            self.interactions = self._own_interactions(own.interactions)
        elif source:
            self.interactions = [self._published(source, source.interactions)]
        self.tags = [self._published(source, file) for file in source.tags] if source else []
        self.titles = [self._published(source, source.titles)] if source else []
        if own.tags:
            roles = {"tag": "tag"} | ({} if own.titles else {"title": "title"})
            self.tags.append(self._about_items(own.tags, "tags", roles))
        if own.titles:
            self.titles = [self._about_items(own.titles, "titles", {"title": "title"})]
        self.genome = self._genome()
        self.tag_names = self.user_factors = None
        if own.tag_names:
            self.tag_names = self._own(own.tag_names, "tag_names", {"tag_id": "tag_id"})
        if own.user_factors:
            self.user_factors = self._own(own.user_factors, "user_factors", {})

    def to_json(self) -> dict[str, Any]:
        for file in self.files_of(*self.files):
            if isinstance(file, TableInMemory):
                raise InputError(f"A study reads files, so {file} must be a path or have `path:`.")
        settings = self.settings.model_dump(mode="json", exclude_unset=True)
        return {"settings": settings, "generated": str(self.generated)}

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> DatasetPlan:
        return cls(DatasetSettings(**content["settings"]), Path(content["generated"]))

    @property
    def files(self) -> dict[str, dict[str, list[TableFile]]]:
        """Every file that each stage reads, by what it holds."""
        return {
            "load": {"interactions": self.interactions},
            "tags": {
                "tags": self.tags,
                "titles": self.titles,
                "genome": self.genome,
                "tag_names": [self.tag_names] if self.tag_names else [],
            },
            "factors": {"user_factors": [self.user_factors] if self.user_factors else []},
        }

    def files_of(self, *stages: str) -> list[TableFile]:
        return [file for stage in stages for kind in self.files[stage].values() for file in kind]

    @property
    def splitting(self) -> SplitSettings:
        return SplitSettings(method=self.settings.split, ratios=self.settings.ratios)

    @property
    def needs(self) -> list[str]:
        """The columns that the interactions must have beside user and item."""
        own = self.settings
        needed = {
            "rating": self.filtering["min_rating"] is not None,
            "timestamp": own.split in BY_TIME and not own.time_ordered,
            "split": own.split == "given",
        }
        return [role for role, is_needed in needed.items() if is_needed]

    @property
    def filtering(self) -> dict[str, Any]:
        own = self.settings
        usual = self.source.min_rating if self.source and not own.interactions else None
        return {
            "min_rating": usual if own.min_rating is None else own.min_rating,
            "min_user_interactions": own.min_user_interactions,
            "min_item_interactions": own.min_item_interactions,
            "time_ordered": own.time_ordered and own.split in BY_TIME,
        }

    @property
    def tag_list(self) -> str | None:
        name = self.settings.tag_list or (self.source.tag_list if self.source else None)
        return None if name == "none" else name

    @property
    def drop_tags(self) -> list[str]:
        """A source's own go with its list, so that the user's list replaces both."""
        usual = self.source.drop_tags if self.source and not self.settings.tag_list else ()
        return sorted([*usual, *self.settings.drop_tags])

    @property
    def factors(self) -> FactorSettings:
        factors = self.settings.factors
        usual = self.source.factors if self.source else {}
        return FactorSettings.model_validate(usual | factors.model_dump(exclude_unset=True))

    def _own(
        self, given: FileSettings, key: str, roles: dict[str, str], **shared: Any
    ) -> TableFile:
        """A file's own settings come before the dataset's. `roles` maps to keys of `columns:`."""
        named = self.settings.columns.model_dump(exclude_none=True)
        columns = {role: named[name] for role, name in roles.items() if name in named}
        shared["columns"] = columns | shared.get("columns", {})
        file = given.table(key, **{"encoding": self.settings.encoding} | shared)
        if isinstance(path := given.path, Path) and not path.is_file():
            problem = "is a folder" if path.is_dir() else "does not exist"
            raise InputError(f"`{key}: {path}` {problem} (looked at {path.absolute()}).")
        return file

    def _own_interactions(self, given: InteractionFiles) -> list[TableFile]:
        roles = {role: role for role in ("user", "item", "rating", "timestamp", "split")}
        shared = {"delimiter": self.settings.delimiter, "date_format": self.settings.date_format}
        if not given.parts:
            return [self._own(given, "interactions", roles, **shared)]
        common = given.model_fields_set - {"train", "validation", "test", "columns"}
        shared |= {key: getattr(given, key) for key in common}
        columns = given.columns.model_dump(exclude_none=True)
        return [
            self._own(file, f"{part} interactions", roles, **shared, columns=columns, part=part)
            for part, file in given.parts.items()
        ]

    def _about_items(self, given: FileSettings, key: str, roles: dict[str, str]) -> TableFile:
        item = self.interactions[0].columns.get("item") if self.settings.interactions else None
        item = item or self.settings.columns.item
        return self._own(
            given,
            key,
            roles | {"item": "tagged_item"},
            item_alias=item if isinstance(item, str) else None,
            tag_separator=self.settings.tag_separator,
        )

    def _published(self, source: Source, file: TableFile) -> TableFile:
        if self.settings.source in DEMOS:
            return replace(file, path=str(self.generated / file.path))
        if self.settings.path:
            return _in_copy(self.settings.path, "path", file)
        return self._fetched(source, file)

    def _fetched(self, source: Source, file: TableFile) -> TableFile:
        mirror, target = self.settings.mirror, str(DOWNLOADS / file.path)
        download = source.downloads[file.path]
        if mirror:
            download = Download(f"{mirror.rstrip('/')}/{file.path}", download.checksum)
        self.downloads[target] = (
            download if self.settings.checksums else replace(download, checksum=None)
        )
        return replace(file, path=target)

    def _genome(self) -> list[TableFile]:
        genome, name = self.settings.genome, self.settings.source
        if not genome:
            return []
        source = self.source if self.source and name in WITH_GENOME else find_source("ml-20m")
        files = [TableFile(source.interactions.path, table) for table in _GENOME_TABLES]
        if isinstance(genome, Path):
            return [_in_copy(genome, "genome", file) for file in files]
        locate = self._published if source is self.source else self._fetched
        return [locate(source, file) for file in files]


def _in_copy(copy: Path, key: str, file: TableFile) -> TableFile:
    """A source's table in the user's copy: an archive, a folder, or one of the unpacked files."""
    if not copy.exists():
        raise InputError(f"`{key}: {copy}` does not exist (looked at {copy.absolute()}).")
    if copy.is_file() and copy.name.lower().endswith((".zip", ".tar", ".tgz", ".tar.gz")):
        return replace(file, path=str(copy))
    folder = copy if copy.is_dir() else copy.parent
    published = Path(file.path)
    names = [file.member, f"{file.member}.gz", published.name, f"{published.stem}/{file.member}"]
    if str(file.member).startswith("yelp"):
        names.append("yelp_dataset.tar")
    for name in names:
        if (found := folder / str(name)).is_file():
            return replace(file, path=str(found))
    looked_for = " or ".join(dict.fromkeys([published.name, str(file.member)]))
    raise InputError(f"`{key}: {copy}`: there is no {looked_for} in {folder}.")

"""Every key of sources.yaml."""

import codecs
import re
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    model_validator,
)

from ebisu_core import limits
from ebisu_core.config import secrets, times
from ebisu_core.entities import VESSEL, checked_word
from ebisu_core.errors import ConfigError, suggest
from ebisu_core.vessels.dates import DateOrder
from ebisu_core.vessels.fields import FIELDS, Category, DecimalMark, Kind
from ebisu_core.vessels.risk import HIGH, WEIGHTS


def _risk_rule(name: str) -> str:
    if name not in WEIGHTS:
        raise ValueError(f"{name!r} is not a risk rule. {suggest(name, WEIGHTS)}")
    return name


def _field_name(name: str, source: ValidationInfo) -> str:
    if name not in FIELDS and source.data.get("entity", "") in (None, VESSEL.word):
        raise ValueError(
            f"{name!r} is not a canonical field. {suggest(name, FIELDS)} "
            "A field of your own goes under `extras`."
        )
    return name


def _source_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]*", name, re.ASCII):
        raise ValueError("a source's name is also a folder's: use letters, digits, _ and -")
    return name


def _part_name(name: str) -> str:
    if not re.fullmatch(r"[\w-]+", name):
        raise ValueError("a part's name is also a file's: use letters, digits, _ and -")
    return name


def _encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f"{name!r} is not an encoding, such as utf-8 or cp1251") from None


def _web_address(url: str) -> str:
    # The address is not repeated: it may hold a password.
    if not url.lower().startswith(("http://", "https://", "${")):
        raise ValueError("should start with https:// or http://. A local file goes in the inbox")
    return url


def _folder(text: object) -> object:
    try:
        return Path(secrets.expand(text)).expanduser() if isinstance(text, str) else text
    except (ConfigError, RuntimeError) as error:
        raise ValueError(str(error)) from None


def _share(value: object) -> object:
    with suppress(ValueError):
        if 0 <= float(str(value)) <= 1:
            return value
    raise ValueError("should be a number from 0 to 1, such as 0.25")


def _filled(entries: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value is not None}


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _asked(value: object) -> object:
    values = value["not"] if isinstance(value, dict) and set(value) == {"not"} else value
    if values == [] or not all(isinstance(each, str) for each in _as_list(values)):
        raise ValueError('should be a value, a list of values or {not: ...}; "" is an empty cell')
    return value


Texts = Annotated[list[str], BeforeValidator(_as_list), Field(min_length=1)]
WebAddress = Annotated[str, AfterValidator(_web_address)]
Share = Annotated[float, BeforeValidator(_share)]
Duration = Annotated[timedelta, BeforeValidator(times.duration)]
FieldName = Annotated[str, AfterValidator(_field_name)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @classmethod
    def key_names(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, entries: object) -> object:
        if not isinstance(entries, dict):
            return {} if entries is None else entries
        known = cls.key_names()
        return {k: v for k, v in entries.items() if v is not None or k not in known}


#: For each header: a value, a list of values, or `{not: ...}` around either.
Conditions = dict[str, Annotated[Any, AfterValidator(_asked)]]


class ColumnEntry(Section):
    """A column of a `table` source: a header, a list of its spellings, or the long form."""

    column: Texts | None = None
    unit: str | None = None
    scheme: str | None = None
    kind: Kind = "text"
    optional: bool = False
    # For a cell that holds records.
    pick: str | None = None
    where: Conditions = {}
    # The columns of an authorisation or a listing; with `column`, the keys of its records.
    scope: Texts | None = None
    body: Texts | None = None
    start: Texts | None = Field(None, alias="from")
    end: Texts | None = Field(None, alias="to")
    reason: Texts | None = None

    @model_validator(mode="before")
    @classmethod
    def _short_form(cls, value: object) -> object:
        return value if isinstance(value, dict) else {"column": value}


class PartEntry(Section):
    """One of the files that make up each version. The short form gives only `files`."""

    files: Texts | None = None
    url: WebAddress | None = Field(None, repr=False)
    optional: bool = False
    join: tuple[str, str] | None = None

    @model_validator(mode="before")
    @classmethod
    def _short_form(cls, value: object) -> object:
        return value if isinstance(value, dict | None) else {"files": value}


class Guards(Section):
    max_rejected: Share = 0.10
    max_removed: Share = 0.25
    #: Fewer removals than this are never refused, whatever their share.
    min_removed: Annotated[int, Field(ge=1)] = 10


class Download(Section):
    #: How long the server may stay silent.
    timeout: Duration = timedelta(seconds=60)
    retries: Annotated[int, Field(ge=0, le=10)] = 3
    #: The most requests a second to one site.
    rate: Annotated[float, Field(ge=0.001)] = 5
    max_mb: Annotated[float, Field(gt=0, le=limits.FILE_BYTES // limits.MB)] = (
        limits.FILE_BYTES // limits.MB
    )


class Alerts(Section):
    #: Apprise addresses.
    urls: Texts = Field(repr=False)
    min_risk: Share = HIGH


class Settings(Section):
    """One source's entry."""

    plugin: str
    enabled: bool = True
    entity: Annotated[str, AfterValidator(checked_word)] | None = None
    category: Annotated[Category, BeforeValidator(lambda word: str(word).upper())] | None = None
    publisher: str | None = None
    origin: str | None = None
    mode: Literal["full", "partial"] = "full"
    url: WebAddress | None = Field(None, repr=False)
    headers: dict[str, str] = Field({}, repr=False)
    parts: dict[Annotated[str, AfterValidator(_part_name)], PartEntry] = {}
    download: Download = Field(default_factory=Download)
    schedule: Annotated[str, AfterValidator(times.cron_line)] | None = None
    timezone: Annotated[str, AfterValidator(times.zone_name)] = "UTC"
    timeout: Duration = timedelta(minutes=30)
    max_age: Duration | None = None
    cleaned: bool = False
    keep_files_days: Annotated[int, Field(ge=0)] | None = None
    guards: Guards = Field(default_factory=Guards)
    encoding: Annotated[str, AfterValidator(_encoding)] | None = None
    sheet: str | None = None
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None
    volatile: Texts = []
    lookups: dict[str, dict[str, str | None]] = {}
    key: Annotated[list[Texts], BeforeValidator(_as_list), Field(min_length=1)] | None = None
    options: Annotated[dict[str, Any], AfterValidator(_filled)] = {}
    # For `plugin: table`.
    columns: dict[FieldName, ColumnEntry] = {}
    extras: dict[str, ColumnEntry] = {}
    constants: dict[FieldName, str] = {}
    header: Texts | None = None
    only: Conditions = {}
    removes: Conditions = {}
    withheld: Annotated[list[ColumnEntry], BeforeValidator(_as_list)] = []

    @property
    def urls(self) -> list[str]:
        """The addresses that it asks to download."""
        return [url for url in (self.url, *(part.url for part in self.parts.values())) if url]

    @model_validator(mode="after")
    def _table_keys(self) -> Self:
        of_vessels = self.entity in (None, VESSEL.word)
        if self.plugin == "table" and of_vessels and not (self.category and self.columns):
            raise ValueError("a `table` source needs `category` and `columns`")
        if self.plugin != "table" and (self.columns or self.extras or self.constants):
            raise ValueError("`columns`, `extras` and `constants` belong to `plugin: table`")
        if self.plugin != "table" and (self.only or self.removes or self.withheld):
            raise ValueError("`only`, `removes` and `withheld` belong to `plugin: table`")
        if self.plugin != "table" and self.header:
            raise ValueError("`header` belongs to `plugin: table`. HTTP's are under `headers`")
        for name in sorted(self.columns.keys() & self.constants):
            raise ValueError(f"{name!r} is under both `columns` and `constants`: keep one")
        return self


class Config(Section):
    """The whole file."""

    database: str = Field("sqlite:///ebisu.db", repr=False)
    data_dir: Annotated[Path, BeforeValidator(_folder)] = Path("vessel_data")
    risk: dict[Annotated[str, AfterValidator(_risk_rule)], Share] = {}
    alerts: Alerts | None = None
    sources: dict[Annotated[str, AfterValidator(_source_name)], Settings] = {}

    _path: Path = Path("sources.yaml")

    @model_validator(mode="after")
    def _own_folders(self) -> Self:
        seen: dict[str, str] = {}
        for name in self.sources:
            if (twin := seen.setdefault(name.upper(), name)) != name:
                raise ValueError(f"sources {twin!r} and {name!r} would share an inbox: rename one")
        return self

    @property
    def path(self) -> Path:
        """The file that this was read from. Paths in it are relative to its folder."""
        return self._path

    def settings(self, name: str) -> Settings:
        if name in self.sources:
            return self.sources[name]
        if not self.path.exists():
            raise ConfigError(f"there is no {self.path}. Run `ebisu init`, or pass --config.")
        raise ConfigError(f"{self.path} has no source {name!r}. {suggest(name, self.sources)}")


#: Where each section stands in the file.
SECTIONS: dict[str, type[Section]] = {
    "": Config,
    "sources.NAME": Settings,
    "alerts": Alerts,
    "sources.NAME.download": Download,
    "sources.NAME.parts.NAME": PartEntry,
    "sources.NAME.guards": Guards,
    "sources.NAME.columns.NAME": ColumnEntry,
    "sources.NAME.extras.NAME": ColumnEntry,
}

"""Read a CSV, TSV or Parquet file. A doubtful value is an error that names it, never a guess."""

import glob
import re
import tempfile
import unicodedata
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from recipe.errors import InputError, need, quote, suggest
from recipe.formula.kernels import Array

_MISSING = "('', 'na', 'n/a', 'nan', 'null', '#n/a', 'none')"
_NUMBER_LIKE = r"[-+(−]?[$€£¥]?\s?[0-9][0-9.,'\s\x{00a0}]*\s?[%$€£)]?"
_PLAIN_NUMBER = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"


@dataclass(frozen=True)
class Column:
    name: str
    values: Array  # Numbers, or positions in `levels`. NaN where missing.
    levels: list[str] | None = None

    def shown(self, row: int) -> str:
        return self.levels[int(self.values[row])] if self.levels else f"{self.values[row]:g}"


def _identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class Table:
    def __init__(self, path: Path) -> None:
        need("data", "duckdb")
        import duckdb

        if not path.is_file():
            raise InputError(f"There is no file {path}.")
        if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
            raise InputError(f"{path} is a spreadsheet.", "Save it as CSV (UTF-8).")
        self.path, self.decimal_comma = path, False
        self._db = duckdb.connect(
            config={"autoinstall_known_extensions": False, "autoload_known_extensions": False}
        )
        self._db.execute("set enable_progress_bar = false")
        try:
            (self._load_parquet if path.suffix.lower() in (".parquet", ".pq") else self._load_text)()
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text.", "Save it as CSV (UTF-8).") from None
        except (duckdb.Error, OSError) as error:
            raise self._unreadable(str(error)) from None
        self.rows = self._one("select count(*) from data")[0]
        if not self.rows:
            raise InputError(f"{path} has no rows of data.")

    def _unreadable(self, detail: str) -> InputError:
        told = [line for line in detail.splitlines() if re.search("Error|Expected Number|unterminated", line)]
        return InputError(
            f"{self.path} cannot be read. {' '.join(told[:2])}",
            "It needs the column names in its first line, and then rows that all have that many fields.",
        )

    def _one(self, query: str, *values: Any) -> Any:
        return self._db.execute(query, values).fetchone()

    def _load_parquet(self) -> None:
        pattern = glob.escape(str(self.path.resolve()))
        self._db.from_parquet(pattern, hive_partitioning=False).create_view("data")
        described = self._db.execute("describe data").fetchall()
        self._columns = {name: (_identifier(name), kind) for name, kind, *_ in described}

    def _load_text(self) -> None:
        # DuckDB rejects mixed line endings and lines of spaces, so it reads a copy that has neither.
        with tempfile.TemporaryDirectory() as folder, self.path.open(encoding="utf-8-sig") as lines:
            header = next((line for line in lines if line.strip() and not line.startswith("sep=")), "")
            clean = Path(folder, "table.csv")
            with clean.open("w", encoding="utf-8", newline="") as copy:
                copy.writelines(line if line.strip() else "\n" for line in chain([header], lines))
            # The header alone picks the delimiter, so no odd row further down changes how the file reads.
            header = re.sub(r'"[^"]*"', "", header)
            delimiter = max(",;\t|", key=header.count)
            self.decimal_comma = delimiter == ";"
            columns = {f"c{place}": "varchar" for place in range(header.count(delimiter) + 1)}
            self._db.execute(
                "create table lines as select * from read_csv(?, header=false, auto_detect=false, delim=?, "
                "quote='\"', escape='\"', columns=?, hive_partitioning=false)",
                [str(clean), delimiter, columns],
            )
        names = [(name or "").strip() for name in self._one("select * from lines limit 1") or ()]
        if twice := [name for name in names if name and names.count(name) > 1]:
            raise InputError(f"{self.path} has two columns called {quote(twice[0])}.", "Rename one.")
        self._db.execute("create view data as select * from lines where rowid > 0")
        self._columns = {
            name: (column, "VARCHAR") for name, column in zip(names, columns, strict=False) if name
        }

    @property
    def names(self) -> list[str]:
        return list(self._columns)

    def _array(self, expression: str) -> Array:
        return np.asarray(
            self._db.execute(f"select coalesce(({expression})::double, 'nan') as x from data").fetchnumpy()[
                "x"
            ]
        )

    def source(self, name: str) -> tuple[str, str]:
        if name not in self._columns:
            if len(self._columns) == 1 and self.names[0].lower() != name.lower():
                raise InputError(
                    f"{self.path} has one column, {quote(self.names[0])}, and not {quote(name)}.",
                    "The column names must be in its first line: remove any title above them.",
                )
            close = [each for each in self._columns if each.lower() == name.lower()]
            raise InputError(
                f"{self.path} has no column {quote(name)}.",
                f"Did you mean `{close[0]}`?" if close else suggest(name, self._columns),
            )
        return self._columns[name]

    def words(self, name: str) -> Column:
        """As categories, whatever they look like."""
        text = f"nullif(trim({self.source(name)[0]}::varchar), '')"
        found = self._db.execute(f"select coalesce({text}, '') as x from data").fetchnumpy()["x"]
        normal = {word: " ".join(unicodedata.normalize("NFKC", word).split()) for word in set(found)}
        levels = sorted(set(normal.values()) - {""})
        numbers = {level: float(place) for place, level in enumerate(levels)} | {"": np.nan}
        places = {word: numbers[level] for word, level in normal.items()}
        return Column(name, np.fromiter(map(places.__getitem__, found), float, len(found)), levels)

    def moments(self, name: str) -> Column:
        """Numbers or dates, for putting rows in order."""
        source = self.source(name)[0]
        seconds = self._array(f"epoch(try_cast({source}::varchar as timestamp))")
        column = self.column(name) if np.isnan(seconds).all() else self.words(name)
        if column.levels and (unread := np.flatnonzero(np.isnan(seconds) & ~np.isnan(column.values))).size:
            raise self.complaint(
                name,
                unread[0],
                column.shown(unread[0]),
                "is not a number or a date",
                "Write dates as 2024-01-31.",
            )
        return Column(name, seconds) if column.levels else column

    def complaint(self, name: str, row: int, value: str, problem: str, hint: str = "") -> InputError:
        return InputError(
            f"{self.path}: in column {quote(name)}, data row {row + 1}, {quote(value)} {problem}.", hint
        )

    def _from_text(self, name: str, source: str) -> Column:
        text = f"trim({source}, ' ' || chr(9) || chr(160))"
        given = f"(lower({text}) not in {_MISSING})"
        spelled = f"replace({text}, ',', '.')" if self.decimal_comma else text
        number = (
            f"case when regexp_full_match({spelled}, '{_PLAIN_NUMBER}') then try_cast({spelled} as "
            "double) end"
        )
        values = self._array(number)
        present = self._one(f"select count(*) from data where {given}")[0]
        wrong = f"{given} and ({number}) is null"
        problem = "is not a number, though most of the column is"
        if self.decimal_comma and self._one(f"select count(*) from data where contains({text}, ',')")[0]:
            wrong, problem = (
                f"{given} and (({number}) is null or contains({text}, '.'))",
                "is not a number with a decimal comma, as most of the column is",
            )
        elif present == (~np.isnan(values)).sum():
            return Column(name, values)
        alike = self._one(
            f"select count(*) from data where {given} and (regexp_full_match({text}, ?) or ({number}) "
            "is not null)",
            _NUMBER_LIKE,
        )[0]
        if 2 * alike <= present:
            return self.words(name)
        if not (flagged := np.flatnonzero(self._array(wrong) == 1)).size:
            return Column(name, values)
        value = self._one(f"select {source} from data limit 1 offset {flagged[0]}")[0]
        raise self.complaint(
            name,
            flagged[0],
            value,
            problem,
            "Write plain numbers such as 1234.5, leave the cell empty, or --drop the column.",
        )

    def column(self, name: str) -> Column:
        source, kind = self.source(name)
        if kind == "VARCHAR":
            found = self._from_text(name, source)
        elif re.search("INT|FLOAT|DOUBLE|DECIMAL|BOOL", kind) and not re.search(
            r"INTERVAL|\[|STRUCT|MAP", kind
        ):
            found = Column(name, self._array(source))
        else:
            found = self.words(name)
        if (endless := np.flatnonzero(np.isinf(found.values))).size:
            raise self.complaint(name, endless[0], found.shown(endless[0]), "is not a finite number")
        return found

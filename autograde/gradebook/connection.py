"""Open the gradebook, and put the database's errors into words."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nbgrader.api import Base, Gradebook
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import URL, NullPool, create_engine, inspect, make_url
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session, scoped_session

from autograde.errors import DISK_FULL, UserError

__all__ = ["Database", "DatabaseError", "Gradebook"]

Database = Session | scoped_session


@contextmanager
def writing(url: str, course_id: str) -> Iterator[Gradebook]:
    with _explaining(url):
        _create_if_new(url)
        with Gradebook(url, course_id or "default_course") as gradebook:
            yield gradebook


def _create_if_new(url: str) -> None:
    """As nbgrader would, but it starts `alembic` as a program, which takes seconds."""
    with create_engine(url, poolclass=NullPool).begin() as connection:
        if not inspect(connection).get_table_names():
            from alembic.migration import MigrationContext  # seldom needed, and slow to import
            from alembic.script import ScriptDirectory

            Base.metadata.create_all(connection)
            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")


@contextmanager
def reading(url: str) -> Iterator[Database]:
    """nbgrader's own way in adds tables and rows. A gradebook that is not there reads as empty."""
    file = file_of(url)
    is_new = file is not None and not (file.exists() and file.stat().st_size)
    engine = create_engine("sqlite://" if is_new else url)
    if is_new:
        Base.metadata.create_all(engine)
    try:
        with _explaining(url), Session(engine) as db:
            yield db
    finally:
        engine.dispose()


def url_of(file: Path) -> str:
    return URL.create("sqlite", database=str(file)).render_as_string()


def file_of(url: str) -> Path | None:
    """None for a gradebook on a database server."""
    parts = make_url(url)
    return Path(parts.database) if parts.get_backend_name() == "sqlite" and parts.database else None


def copy_to(url: str, copy: Path) -> None:
    if (file := file_of(url)) is None:
        raise UserError("Only a gradebook in SQLite can be rehearsed on; leave out --dry-run.")
    if file.exists():
        shutil.copyfile(file, copy)


@contextmanager
def _explaining(url: str) -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        cause, file = str(error.orig), file_of(url)
        # With no room for its journal, SQLite may say only that it cannot open or write a file.
        is_full = file and file.parent.exists() and shutil.disk_usage(file.parent).free < 2**20
        if "locked" in cause:
            advice = "The gradebook is locked by another program; close it or let it finish, and "
            raise UserError(advice + "run this again.") from None
        if "is full" in cause or is_full:
            raise UserError(DISK_FULL) from None
        if "readonly" in cause or "unable to open" in cause:
            raise UserError(f"{file} cannot be written; check its permissions.") from None
        raise UserError(
            f"The gradebook cannot be used ({cause}); restore it from a backup or, if nbgrader "
            "was upgraded, run `nbgrader db upgrade`."
        ) from None

"""The log of every attempt to import, good or bad."""

import logging
from contextlib import suppress
from traceback import format_exception

from sqlmodel import Session

from ebisu_core.config import redact
from ebisu_core.contract.results import Result
from ebisu_core.errors import EbisuError, Refused, described
from ebisu_core.ledger.arrivals import Request
from ebisu_core.store.database import Database
from ebisu_core.store.tables import Attempt

log = logging.getLogger("ebisu")


def record(session: Session, result: Result) -> None:
    attempt = Attempt(
        source=result.source,
        status=result.status,
        file_name=result.file,
        batch_id=result.batch_id,
        message=result.message.replace("\0", ""),
    )
    session.add(attempt)


def failure(
    database: Database, source: str, error: Exception, request: Request, file: str | None = None
) -> Result:
    """The result of an attempt that raised. It is logged, if the database will take it."""
    if log.isEnabledFor(logging.DEBUG):
        log.debug("%s: %s", source, redact("".join(format_exception(error))))
    # Neither database stores a lone surrogate, and PostgreSQL stores no NUL.
    message = redact(described(error)).replace("\0", "").encode(errors="replace").decode()
    result = Result(source, "refused" if isinstance(error, Refused) else "failed", message, file)
    if not request.dry_run:
        with suppress(EbisuError, OSError), database.writing() as session:
            record(session, result)
    return result

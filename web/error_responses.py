"""Converts errors to HTTP responses: an HTML page for browser navigation, and otherwise JSON."""

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from decklog.actions import ACTIONS
from decklog.application.availability.query import LostTurnsError
from decklog.application.corrections.amendment_result import Conflict
from decklog.application.proposals.errors import (
    InvalidLinkError,
    LostProposalsError,
    NotAllowedError,
    QuotaError,
)
from decklog.errors.exceptions import (
    NOTHING_RECORDED,
    InvalidInputError,
    NotFoundError,
    PhaseError,
    Refusal,
    Stale,
    StorageError,
)
from decklog.web.message_formatter import format_page_message
from decklog.web.templating import render_template


class ForbiddenError(InvalidInputError):
    """The request's key, host or origin is wrong."""


class AdministratorOnlyError(InvalidInputError):
    """One campaign's GM key was used from another device for the Campaigns page."""

    def __init__(self) -> None:
        super().__init__(
            "Campaigns and network access are managed on the computer that runs decklog.",
            "Open the Campaigns tab there, at the address that begins with 127.0.0.1.",
        )


class RequestTooLargeError(InvalidInputError):
    """The request's body exceeds the size limit."""


class PageNotFoundError(NotFoundError):
    """No route matches the request's path."""

    def __init__(self) -> None:
        super().__init__("There is no such page.", "Check the address.")


class UnavailableError(StorageError):
    """Replaces a storage error for a player, whose page retries."""

    def __init__(self) -> None:
        super().__init__("The table cannot be shown just now.", "Tell the GM.")


_STATUS_CODES: dict[type[Refusal], int] = {
    AdministratorOnlyError: 403,
    ForbiddenError: 403,
    InvalidLinkError: 403,
    NotAllowedError: 403,
    PageNotFoundError: 404,
    Stale: 409,
    RequestTooLargeError: 413,
    QuotaError: 429,
    UnavailableError: 503,
}
_DEFAULT_STATUS_CODE = 422


def build_error_response(request: Request, refusal: Refusal, command_name: str = "") -> Response:
    """Return the response for `refusal`. `command_name` is that of the requested action, if any."""
    status_code = _STATUS_CODES.get(type(refusal), _DEFAULT_STATUS_CODE)
    if "text/html" in request.headers.get("accept", ""):
        is_gm = request.url.path.startswith("/gm") and not isinstance(refusal, ForbiddenError)
        html = render_template("error.html", refusal=refusal, is_gm=is_gm)
        return HTMLResponse(html, status_code)
    body: dict[str, object] = {
        "problem": format_page_message(refusal.problem, command_name),
        "hint": format_page_message(refusal.hint, command_name) or NOTHING_RECORDED,
    }
    action_type = ACTIONS.get(command_name)
    if action_type and (parameters := action_type.get_error_parameters(refusal)):
        body["fields"] = [parameter.field_name for parameter in parameters]
    match refusal:
        case PhaseError(is_offered=True):
            body["anyway"] = True
        case InvalidLinkError():
            body["invalid_link"] = True
        case LostTurnsError():
            body["lost_turns"] = True
        case LostProposalsError():
            body["lost_proposals"] = True
        case Conflict():
            body["conflicts"], body["ways"] = refusal.conflicts, refusal.ways
    return JSONResponse(body, status_code)


def handle_error(request: Request, error: Exception) -> Response:
    """Respond to a `Refusal` that a route raised, or to Starlette's 404 exception."""
    if not isinstance(error, Refusal):
        return build_error_response(request, PageNotFoundError())
    path = request.url.path
    is_input_error = isinstance(error, InvalidInputError | Stale)
    if path.startswith("/watch") or (path.startswith("/play") and not is_input_error):
        # Players must not see the message: it may name the database, or quote a corrupt entry.
        error = UnavailableError()
    return build_error_response(request, error)

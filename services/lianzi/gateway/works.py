"""The /v1/works routes. There is no listing: a work's id is the permission to read it."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from lianzi.rpc.errors import Overloaded
from lianzi.works.messages import Direction, Receipt, SaveWorkRequest, Theme, Work
from lianzi.works.poster.press import Press
from lianzi.works.store import Store

router = APIRouter(prefix="/v1/works", tags=["works"])

# A deleted work must not live on in a cache, nor a shared one turn up in a search engine.
_PRIVATE = {"Cache-Control": "no-store", "X-Robots-Tag": "noindex"}
_BEARER = HTTPBearer(
    scheme_name="deleteKey", description="The `delete_key` that saving gave.", auto_error=False
)


async def _store(http: Request) -> Store:
    store: Store = http.app.state.store
    return store


WorksStore = Annotated[Store, Depends(_store)]


def _found(id: str, store: WorksStore) -> Work:
    if work := store.find(id):
        return work
    raise HTTPException(404, "No work has this id; check the link, or it may have been deleted.")


Found = Annotated[Work, Depends(_found)]


@router.post("", status_code=201)
def save_work(request: SaveWorkRequest, store: WorksStore, response: Response) -> Receipt:
    """Keep a finished poem. The reply comes only once it is on disk."""
    receipt = store.save(request)
    response.headers.update({**_PRIVATE, "Location": f"{router.prefix}/{receipt.id}"})
    return receipt


@router.get("/{id}")
async def get_work(work: Found, response: Response) -> Work:
    """A work as it was saved."""
    response.headers.update(_PRIVATE)
    return work


@router.delete("/{id}", status_code=204)
def delete_work(
    work: Found,
    store: WorksStore,
    key: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)],
) -> None:
    """Delete a work, with its trail and rating."""
    if key is None:
        detail = "Send the work's delete_key in the header Authorization: Bearer KEY."
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
    if not store.delete(work.id, key.credentials):
        raise HTTPException(403, "This is not the delete_key that saving this work gave.")


@router.get(
    "/{id}/poster.png",
    response_class=Response,
    responses={200: {"content": {"image/png": {}}}},
)
async def get_poster(
    work: Found, http: Request, theme: Theme = "paper", direction: Direction | None = None
) -> Response:
    """A work as a picture. By default Chinese is set vertically, and other scripts horizontally."""
    press: Press = http.app.state.press
    try:
        picture = await press.print(work, theme, direction)
    except Overloaded:
        raise HTTPException(429, "Too many posters are waiting; try again soon.") from None
    return Response(picture, media_type="image/png", headers=_PRIVATE)

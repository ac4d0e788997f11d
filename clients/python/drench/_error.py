from collections.abc import Sequence


class Error(Exception):
    """A refusal by the daemon, a run that failed, a lost connection, or a recording that cannot be read.

    `status` is the HTTP status of a refusal, and otherwise None. `errors` has a `pointer` and a `detail` for each
    mistake in a scene.
    """

    def __init__(self, message: str, status: int | None = None, errors: Sequence[dict[str, str]] = ()) -> None:
        super().__init__(message)
        self.status = status
        self.errors = list(errors)

"""The base of every error that a user can put right."""


class UserError(Exception):
    """A mistake in a game, a file or a request. Its message names the cause and needs no traceback."""

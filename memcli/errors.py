"""Expected failures. Their messages name the file, the cause and the next step."""


class MemError(Exception):
    """A failure that the message explains; the command line shows it without a traceback."""


class SourceError(MemError):
    """A file that was to be added cannot be read."""


class VaultError(MemError):
    """The vault cannot be opened or written."""


class NotFoundError(MemError):
    """Nothing in the vault goes by the name or id that was given."""


class ModelError(MemError):
    """A model cannot be had or gave no usable reply."""

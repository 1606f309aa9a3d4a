"""Finding the keywords that a caller has set. In Python it would cost as much as a 3x3 solution."""


def changed_arguments(dict arguments not None, dict defaults not None):
    """The arguments that have a default, and are not that very object."""
    return {
        name: value for name, value in arguments.items() if value is not defaults.get(name, value)
    }

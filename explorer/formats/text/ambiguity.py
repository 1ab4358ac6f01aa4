"""The one way in which a reader asks: where a file has two sensible readings, it never picks one in silence."""

import shlex
from collections.abc import Mapping

from explorer.errors import InputError, shorten
from explorer.option import flag


class AmbiguityError(InputError):
    """A file can be read in more than one way. Load it again with the setting `option` as one of `choices`."""

    def __init__(
        self,
        doubt: str,
        option: str,
        choices: Mapping[str, str],
        otherwise: Mapping[str, Mapping[str, str]] | None = None,
        labels: Mapping[str, str] | None = None,
    ) -> None:
        """`choices` gives the reading that each value stands for, or "" where the value speaks for itself.

        `otherwise` has the choices of any other options that would settle it too. `labels` has the whole text
        of a form's button, for each value that would mislead there.
        """
        self.doubt, self.option, self.choices = doubt, option, dict(choices)
        self.otherwise = {other: dict(values) for other, values in (otherwise or {}).items()}
        self.labels = dict(labels or {})
        super().__init__(doubt, option, self.choices, self.otherwise, self.labels)

    def __str__(self) -> str:
        answers = [
            f"{flag(option)} {shlex.quote(shorten(value))}" + (f" ({reading})" if reading else "")
            for option, choices in ((self.option, self.choices), *self.otherwise.items())
            for value, reading in choices.items()
        ]
        return f"{self.doubt}; give {' or '.join(answers)}"

    def question(self) -> dict[str, object]:
        """As JSON, for a form to ask."""
        choices = [
            {"value": value, "reading": reading} | ({"label": self.labels[value]} if value in self.labels else {})
            for value, reading in self.choices.items()
        ]
        for option, others in self.otherwise.items():
            choices += [{"value": value, "reading": reading, "option": option} for value, reading in others.items()]
        return {"doubt": self.doubt, "option": self.option, "choices": choices}

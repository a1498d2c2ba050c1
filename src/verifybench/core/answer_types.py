"""The paper's four answer types and 18 subtypes, spelled as in the released files."""

from enum import StrEnum


class AnswerType(StrEnum):
    NUMERIC = "A - Numeric Values"
    EXPRESSION = "B - Expressions"
    CHOICE = "C - Multi-choice"
    STRING = "D - String"

    @property
    def code(self) -> str:
        return self.value[0]

    @property
    def heading(self) -> str:
        """The short name that heads a column in the paper's table."""
        return self.name.title()


class AnswerSubtype(StrEnum):
    INTEGER = "A1 - Integer"
    CONSTANT = "A2 - Constant"
    FLOAT = "A3 - Float"
    RADICAL = "A4 - Radical"
    COMPLEX = "A5 - Complex Number"
    ANGLE = "A6 - Angle"
    NON_DECIMAL = "A7 - Non-decimal number"
    MULTIPLE_VALUES = "A8 - Multiple Values"
    FORMULA = "B1 - Algebraic Formula"
    EQUATION = "B2 - Equation"
    INTERVAL = "B3 - Interval"
    SET = "B4 - Set"
    MATRIX = "B5 - Matrix"
    SINGLE_CHOICE = "C1 - Single Choice"
    MULTIPLE_CHOICE = "C2 - Multiple Coice"  # sic
    FINITE_STATE = "C4 - Finite state selection"
    SPECIFIC = "D1 - Specific"
    SEMANTIC = "D2 - Semantic"

    @property
    def code(self) -> str:
        return self.value[:2]

    @property
    def heading(self) -> str:
        """A short name, without the released files' misspelling."""
        return self.name.replace("NON_", "NON-").replace("_", " ").capitalize()

    @property
    def answer_type(self) -> AnswerType:
        return next(kind for kind in AnswerType if kind.code == self.value[0])

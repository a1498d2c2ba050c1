"""Why a verifier decided as it did. Run folders store these values, so none is ever renamed."""

from enum import StrEnum


class Reason(StrEnum):
    # Given by the rules, and some by math-verify.
    IDENTICAL = "identical"
    EQUIVALENT = "equivalent"
    DIFFERENT = "different"
    NO_ANSWER = "no_answer"
    HEDGED = "hedged"
    UNREADABLE_REFERENCE = "unreadable_reference"
    OVER_LIMIT = "over_limit"

    # Given by other verifiers.
    EXTERNAL = "external"
    JUDGED = "judged"
    VOTED = "voted"
    SCORED = "scored"

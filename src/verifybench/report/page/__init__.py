"""The report: one self-contained HTML page, computed from run folders alone."""

from verifybench.report.page.document import write_report

__all__ = ["write_report"]

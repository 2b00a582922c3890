"""Reads `.xlsx` and `.ods` workbooks."""

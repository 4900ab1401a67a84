"""Users' tables, in delimited text and in workbooks."""

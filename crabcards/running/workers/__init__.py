"""A Python interpreter that does one job on somebody's file, and reports through a journal."""

"""The specified interface: one table of its operations, and its values in their types and ours."""

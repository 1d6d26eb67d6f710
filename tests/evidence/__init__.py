"""Tools that measure the project. They are no unit tests."""

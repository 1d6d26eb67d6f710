"""Tells whether somebody's contracts leave exactly one result, where we know the right one."""

"""Finds what there is to test.

``target`` is one thing to call, and ``discovery`` lists those of a module. ``classes`` looks into a
class, ``type_hints`` into the annotations, and ``origins`` tells the user's code from the rest.
``untestable`` finds the contracts that no test can reach, ``implementations`` what to call in a
target's place, and ``constants`` the values in its code.
"""

"""The forms of precondition from which values are inferred.

A form is a template. In it, ``{VALUE}`` is the value that is being drawn, and ``_`` stands for any
expression whose value is known by then: a constant, a global or an earlier argument. So the form
``{VALUE} <= _`` fits ``n <= len(stack)`` when ``n`` is drawn. A length is drawn as a number, so a
form for numbers also serves for ``len(items)``. Any other precondition only filters.

To infer from a new form, add a row to the table that has its meaning. For a new meaning, add a
table, and read it with ``example.operands`` in the module of ``values/`` that draws the type. Then
add a function that needs it to ``tests/generation/samples/claims.py``.
"""

from hypothesis import strategies as st

from crabcards.generation.preconditions.constraints import VALUE

# Any type: see values/choices.py.

#: The value is one of the operand's items.
ONE_OF = [f"{VALUE} in _"]
#: The value is the operand.
EQUAL = [f"{VALUE} == _", f"_ == {VALUE}"]

# Numbers, lengths, dates and times: see values/numbers.py.

#: How the value compares with the operand.
BOUNDS = {
    f"{VALUE} < _": ["<"],
    f"_ > {VALUE}": ["<"],
    f"{VALUE} <= _": ["<="],
    f"_ >= {VALUE}": ["<="],
    f"{VALUE} > _": [">"],
    f"_ < {VALUE}": [">"],
    f"{VALUE} >= _": [">="],
    f"_ <= {VALUE}": [">="],
    f"{VALUE} == _": [">=", "<="],
    f"_ == {VALUE}": [">=", "<="],
}
#: How the value's distance from 0 compares with the operand.
MAGNITUDES = {f"abs({VALUE}) < _": "<", f"abs({VALUE}) <= _": "<="}

# Containers, and the characters of a text: see values/containers.py.

#: No item comes twice.
UNIQUE = [f"len(set({VALUE})) == len({VALUE})", f"len({VALUE}) == len(set({VALUE}))"]
#: The operand is one of the items.
HAS_ITEM = [f"_ in {VALUE}", f"_ in {VALUE}.keys()", f"_ in {VALUE}[1:]"]
#: A set lies within the operand. Of a tuple or a text, this would speak of the order.
SUBSET = [f"{VALUE} <= _"]
#: The operator that holds between every item and the operand.
EVERY_ITEM = {
    f"set({VALUE}) <= _": "in",
    f"set({VALUE}).issubset(_)": "in",
    f"set({VALUE}).isdisjoint(_)": "not in",
    f"{VALUE}.isdisjoint(_)": "not in",
    f"_.isdisjoint({VALUE})": "not in",
    f"not _ & set({VALUE})": "not in",
    f"not set({VALUE}) & _": "not in",
    f"not _.intersection({VALUE})": "not in",
    f"_ not in {VALUE}": "!=",
    f"min({VALUE}) >= _": ">=",
    f"min({VALUE}) > _": ">",
    f"max({VALUE}) <= _": "<=",
    f"max({VALUE}) < _": "<",
}

# Strings and bytes: see values/text.py.

#: The operand stands at the start of the text, at its end, or anywhere in it.
PREFIX = [f"{VALUE}.startswith(_)"]
SUFFIX = [f"{VALUE}.endswith(_)"]
SUBSTRING = [f"_ in {VALUE}"]
#: How the operands give a compiled pattern. ``METHOD`` is ``fullmatch``, ``match`` or ``search``.
PATTERNS = {
    f"_.METHOD({VALUE})": "{0}",
    f"_.METHOD(_, {VALUE})": "({0}).compile({1})",
    f"_.METHOD(_, {VALUE}, _)": "({0}).compile({1}, {2})",
    f"_.METHOD(_, {VALUE}, flags=_)": "({0}).compile({1}, {2})",
}
#: The characters of which such a text can be made.
ALPHABETS = {
    f"{VALUE}.isdigit()": st.characters(categories=["Nd"]) | st.sampled_from("²①"),
    f"{VALUE}.isdecimal()": st.characters(categories=["Nd"]),
    f"{VALUE}.isnumeric()": st.characters(categories=["Nd", "Nl", "No"]),
    f"{VALUE}.isalpha()": st.characters(categories=["L"]),
    f"{VALUE}.isalnum()": st.characters(categories=["L", "Nd"]),
    f"{VALUE}.islower()": st.characters(categories=["Ll"]),
    f"{VALUE}.isupper()": st.characters(categories=["Lu"]),
    f"{VALUE}.isidentifier()": st.characters(categories=["Ll", "Lu"], include_characters="_"),
    f"{VALUE}.isspace()": st.characters(categories=["Zs"], include_characters="\t\n\r"),
    f"{VALUE}.isascii()": st.characters(codec="ascii"),
}

# NumPy's arrays: see values/arrays.py.

#: Other ways to speak of the shape.
SHAPES = {f"{VALUE}.ndim": f"len({VALUE}.shape)", f"len({VALUE})": f"{VALUE}.shape[0]"}
#: The last operand holds of every element.
ALL_ELEMENTS = ["_.all(_)", "_.all()", "all(_)"]
#: The last operand holds of no element.
NO_ELEMENT = ["not _.any(_)", "not _.any()", "not any(_)"]
#: A lower bound on one of the first, or an upper bound on one of the second, holds of all elements.
LEAST = [f"{VALUE}.min()", f"min({VALUE})", f"np.min({VALUE})", f"numpy.min({VALUE})"]
GREATEST = [f"{VALUE}.max()", f"max({VALUE})", f"np.max({VALUE})", f"numpy.max({VALUE})"]

# The metadata of ``Annotated``: see values/annotated.py.

#: What an entry with this attribute asks for. ``operand`` is the attribute's value.
ANNOTATIONS = {
    "gt": f"{VALUE} > operand",
    "ge": f"{VALUE} >= operand",
    "lt": f"{VALUE} < operand",
    "le": f"{VALUE} <= operand",
    "multiple_of": f"{VALUE} % operand == 0",
    "min_length": f"len({VALUE}) >= operand",
    "max_length": f"len({VALUE}) <= operand",
    "pattern": f"re.search(operand, {VALUE})",
    "allow_inf_nan": f"operand or math.isfinite({VALUE})",
    "tz": f"{VALUE}.tzinfo is not None",
}

"""What each learning platform exports for a small class."""

_NOON = "attempt_2026-10-01-12-00-00"
#: The entries of an export, and for each student the name, the id and the files of theirs.
#: An entry of the latest attempt is followed by its own name, and an earlier one by nothing.
EXPORTS = {
    "Canvas": {
        ("leeann", "101"): {
            "leeann_101_9001_stack.py": "stack.py",
            "leeann_101_9002_a_1.py": "a_1.py",
        },
        ("raybob", "102"): {
            "raybob_LATE_102_9003_stack-1.py": "stack.py",
            "raybob_LATE_102_9000_stack.py": "",
            "raybob_LATE_102_9004_part-1.py": "",
            "raybob_LATE_102_9005_part-2.py": "part.py",
        },
        ("2024001kimbo", "104"): {
            "2024001kimbo_104_9006_hw-2.py": "hw-2.py",
            "2024001kimbo_104_9007_hw-1.py": "hw.py",
        },
        ("slate", "103"): {"slate_103_text.html": "slate_103_text.html"},
    },
    "Canvas, anonymous": {
        ("a1B2c", "a1B2c"): {"anon_a1B2c_9001_stack.py": "stack.py"},
        ("zzzzz", "zzzzz"): {"LATE_anon_zzzzz_9002_stack.py": "stack.py"},
    },
    "Moodle": {
        ("Ann Lee (11)", "11"): {
            "Ann Lee_11_assignsubmission_file/stack.py": "stack.py",
            "Ann Lee_11_assignsubmission_onlinetext/onlinetext.html": "onlinetext.html",
        },
        ("Ann Lee (12)", "12"): {"Ann Lee_12_assignsubmission_file_/stack.py": "stack.py"},
    },
    "Moodle, flat": {
        ("Ann Lee", "11"): {
            "Ann Lee_11_assignsubmission_file_my_stack.py": "my_stack.py",
            "Ann Lee_11_assignsubmission_file___init__.py": "__init__.py",
        },
    },
    "Blackboard": {
        ("s_1001", "s_1001"): {
            f"Task_s_1001_{_NOON}_old.py": "",
            f"Task_s_1001_{_NOON}.txt": "",
            "Task_s_1001_attempt_2026-10-02-09-00-00_stack.py": "stack.py",
        },
        ("s_1002", "s_1002"): {f"Task_s_1002_{_NOON}.txt": f"Task_s_1002_{_NOON}.txt"},
    },
    "Brightspace": {
        ("Ann Lee", "101"): {
            "101-555 - Ann Lee - Sep 30, 2026 1159 PM/stack.py": "",
            "101-555 - Ann Lee - Oct 1, 2026 1205 AM/stack.py": "",
            "101-555 - Ann Lee - Oct 1, 2026 1230 PM/stack.py": "",
            "101-555 - Ann Lee - Oct 1, 2026 105 PM/stack.py": "stack.py",
        },
        ("Bob Ray - Jr", "102"): {"102-555 - Bob Ray - Jr - 2 October, 2026 2359 - a.py": "a.py"},
    },
    "Brightspace, in French": {
        ("Ann Lee", "101"): {
            "101-555 - Ann Lee - 1 oct. 2026 23h59/a.py": "1 oct. 2026 23h59/a.py",
            "101-555 - Ann Lee - 2 oct. 2026 10h00 - a.py": "2 oct. 2026 10h00/a.py",
        },
    },
    "Dodona": {
        ("Ann Lee", None): {"stack/Ann Lee.py": "stack.py", "suits/Ann Lee.py": "suits.py"},
        ("Jan van Eck", None): {"stack/Jan van Eck.py": "stack.py"},
        ("Mo", None): {"suits/Mo.py": "suits.py"},
    },
    "Dodona, with all attempts": {
        ("Ann Lee", None): {
            "stack/Ann Lee/999.py": "",
            "stack/Ann Lee/1002.py": "stack.py",
            "suits/Ann Lee/800.py": "suits.py",
        },
        ("Bob Ray", None): {"stack/Bob Ray.py": "stack.py"},
    },
}

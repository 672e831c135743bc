"""Jupyter's own conformance tests for kernels.

Those of stderr, the pager and clear_output are skipped: no SQL uses them.
"""

import jupyter_kernel_test


class ProtocolTests(jupyter_kernel_test.KernelTests):
    kernel_name = "lakescript"
    language_name = "sql"
    file_extension = ".sql"

    complete_code_samples = ["SELECT 1", "BEGIN SELECT 1; END"]
    incomplete_code_samples = ["SELECT (1 +", "BEGIN SELECT 1;"]
    invalid_code_samples = ["SELECT ) 1"]
    code_generate_error = "SELECT 1 / 0"
    code_execute_result = [
        {
            "code": "SELECT 6 * 7 AS n",
            "result": "┌─────┐\n│   n │\n│ int │\n├─────┤\n│  42 │\n└─────┘\n1 row",
        }
    ]
    code_hello_world = "SET my.greeting = hello, world"
    code_display_data = [
        {"code": "%%chart bar\nSELECT 'a' AS kind, 1 AS n", "mime": "application/vnd.vegalite.v5+json"}
    ]
    completion_samples = [
        {"text": "SELECT date_tr", "matches": ["date_trunc"]},
        {"text": "SELECT * FROM VALUES ('🙂', 2) t(face, size) WHERE t.", "matches": ["face", "size"]},
    ]
    code_inspect_sample = "date_trunc"
    code_history_pattern = "SELECT 6 ? 7*"
    supported_history_operations = ("tail", "range", "search")


class WelcomeTests(jupyter_kernel_test.IopubWelcomeTests):
    kernel_name = "lakescript"
    support_iopub_welcome = True

"""Jupyter's own conformance tests for kernels."""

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
    code_history_pattern = "SELECT 6 ? 7*"
    supported_history_operations = ("tail", "range", "search")

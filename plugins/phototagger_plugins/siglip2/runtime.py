"""Opens graphs in ONNX Runtime. Nothing else imports it."""

import os
from pathlib import Path
from typing import Any

# Its official builds report to Microsoft unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()


def open_session(graph: Path | bytes) -> Any:
    """A session that runs on the calling thread alone, and that many threads may call at once."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3  # errors only
    # On x86 without VNNI the quickest int8 kernels overflow; this picks exact ones there.
    options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

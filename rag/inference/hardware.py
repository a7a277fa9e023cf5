"""What this machine offers: usable cores and a GPU."""

import math
import os
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

import psutil

# The builds of ONNX Runtime that carry a GPU provider. WebGPU runs on Metal on a Mac.
_GPU_BUILDS = {
    "onnxruntime-gpu": "CUDAExecutionProvider",
    "onnxruntime-webgpu": "WebGpuExecutionProvider",
}


@cache
def usable_cores() -> int:
    """Physical cores, within this process's affinity and its container's quota."""
    limits = [psutil.cpu_count(logical=False) or os.cpu_count() or 1]
    if hasattr(os, "sched_getaffinity"):
        limits.append(len(os.sched_getaffinity(0)))
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        limits.append(math.ceil(int(quota) / int(period)))
    return min(limits)


@cache
def gpu_provider() -> str | None:
    """The encoders' GPU provider, found without the cost of importing ONNX Runtime."""
    for build, provider in _GPU_BUILDS.items():
        with suppress(metadata.PackageNotFoundError):
            metadata.distribution(build)
            return provider
    return None

"""Convert downloaded weights. Run as a process of its own, so that PyTorch's memory is freed."""

import sys
from pathlib import Path


def main() -> None:
    role, form, source, target = sys.argv[1:]
    if role == "llm":
        from rag.inference.gguf_export import export_gguf

        export_gguf(Path(source), Path(target), quantization=form)
    else:
        from rag.inference.onnx_export import export_encoder

        export_encoder(Path(source), Path(target).parent, role=role, quantize=form == "int8")


if __name__ == "__main__":
    main()
